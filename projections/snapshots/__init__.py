"""Stored state: checkpoints, and the history on both clocks that is read from them."""
