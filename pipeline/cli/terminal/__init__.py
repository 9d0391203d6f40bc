"""Boards in the terminal, and the prompts of `play` and `replay`."""
