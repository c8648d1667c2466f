"""One module for each step. They read forms and draw pages; the library does the work."""
