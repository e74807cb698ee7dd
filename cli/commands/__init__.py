"""The commands, by task. They parse and print; `projections.campaign` does the work."""
