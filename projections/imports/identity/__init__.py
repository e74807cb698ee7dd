"""Recognises what has been imported before. `projections.import_origins` has what the entries store for that."""
