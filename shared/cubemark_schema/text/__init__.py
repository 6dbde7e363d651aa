"""Reading and writing the text files that people keep: plain text, YAML and CSV."""
