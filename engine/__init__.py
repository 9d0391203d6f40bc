"""The games: rules, bots and puzzles. Nothing here prints, stores results or knows of Ray."""

__version__ = "2.0.0"
