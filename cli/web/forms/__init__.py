"""Forms that are derived from a command's declared fields, and reading what was typed in them."""
