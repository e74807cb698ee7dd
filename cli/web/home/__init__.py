"""The start page: the GM's campaigns, how one begins, and their backups."""
