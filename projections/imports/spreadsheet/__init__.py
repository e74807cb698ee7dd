"""A GM's own log, kept in a spreadsheet."""
