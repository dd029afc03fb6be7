"""The method of the paper that billsift grows from, and its study."""
