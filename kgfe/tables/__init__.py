"""Tables in and out: frames and files."""
