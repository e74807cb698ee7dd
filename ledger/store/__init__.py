"""The campaign file. The only importer of eventsourcing."""
