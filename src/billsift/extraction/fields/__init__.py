"""The fields that are not simply the text of one candidate."""
