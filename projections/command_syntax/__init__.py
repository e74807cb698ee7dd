"""The text form of commands, read and written. The command line and the cells of a spreadsheet share it."""
