"""What a solution's length earns."""


def beats_computer(moves: int, computer_moves: int) -> bool:
    """A tie with the computer does not beat it."""
    return moves < computer_moves


def reaches_par(moves: int, par: int) -> bool:
    return moves <= par
