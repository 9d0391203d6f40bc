"""A printable page of puzzles, with their solutions on pages of their own."""

from collections.abc import Sequence

from engine.sudoku.generator import Sudoku
from pipeline.games.sudoku.drawing import grid_svg, render, symbol_svg
from pipeline.games.sudoku.themes import symbols


def sheet_html(puzzles: Sequence[Sudoku], theme: str) -> str:
    """One HTML file that needs no other. The puzzles are of one size and level."""
    size = puzzles[0].givens.size
    return render(
        "sheet.html",
        size=size,
        level=puzzles[0].level,
        noun=theme.removesuffix("s"),
        key=[(symbol.name, symbol_svg(symbol)) for symbol in symbols(theme)[:size]],
        puzzles=[grid_svg(str(puzzle.givens), theme) for puzzle in puzzles],
        solutions=[grid_svg(str(puzzle.solution), theme, str(puzzle.givens)) for puzzle in puzzles],
    )
