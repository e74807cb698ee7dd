"""One question each, answered from a history."""
