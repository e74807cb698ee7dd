"""From what was typed to a request, and back. Text is parsed here and nowhere else."""
