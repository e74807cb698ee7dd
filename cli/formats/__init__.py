"""Readers and writers of the files that GMs bring and take away."""
