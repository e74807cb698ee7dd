"""Sentences for the codes and data that the projections report."""
