"""The game mechanics, a file each. None of them knows the name of a rule set."""
