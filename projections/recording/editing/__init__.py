"""Editing a part of the story: from its lines as the GM wants them, to ordinary requests."""
