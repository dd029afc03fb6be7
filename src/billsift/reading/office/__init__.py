"""Formats that have no pages: office files, HTML and text.

Each is turned into the paragraphs and tables of `blocks.py`, which are typeset and drawn to a PDF. From there on it is
read and shown like any PDF.
"""
