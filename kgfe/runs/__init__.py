"""Runs that start from a file and end in a folder."""
