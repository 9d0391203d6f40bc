"""What the searches say about a position or a game: best moves, winning chances and mistakes."""
