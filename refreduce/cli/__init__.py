"""The command line: one module per command, which only parses and prints."""
