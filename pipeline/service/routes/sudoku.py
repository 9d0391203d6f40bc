"""Sudoku Junior alone: check, hint and the themes' drawings."""

from typing import Any

from fastapi import APIRouter, Depends
from pydantic import AliasChoices, BaseModel, Field

from engine.sudoku.bots import MODELS
from engine.sudoku.grid import GROUP_HEIGHT, LEVELS
from engine.sudoku.referee import MINUTE
from engine.sudoku.words import LANGUAGES
from pipeline.games.sudoku.drawing import symbol_svg
from pipeline.games.sudoku.hints import check_keys, hint_keys
from pipeline.games.sudoku.themes import THEMES, symbol_names
from pipeline.inputs.sudoku_progress import ProgressKeys
from pipeline.service.callers import count_request
from pipeline.service.routes.games import BotLine

router = APIRouter(prefix="/v1/sudoku", tags=["sudoku"])


class SudokuHintBody(ProgressKeys):
    theme: str = Field(default="numbers", description="The theme whose symbol names the text uses.")
    language: str = Field(
        default="en", validation_alias=AliasChoices("language", "lang"), description="en or de."
    )


class SudokuCheck(BaseModel):
    solved: bool
    wrong_cells: list[int]
    empty_cells: list[int]


class SudokuStep(BaseModel):
    technique: str = Field(
        description="It is `mistake` if a stone is wrong, and `solved` if the grid is done."
    )
    cells: list[int]
    symbols: list[int]
    text: str


class SudokuHint(SudokuStep):
    then: list[SudokuStep] = Field(
        description="If the hint only rules something out, these further steps lead to a stone."
    )


class ThemeSymbol(BaseModel):
    names: dict[str, str] = Field(
        description="The symbol's name in each language. German names include the article."
    )
    svg: str


class SudokuBook(BaseModel):
    themes: dict[str, list[ThemeSymbol]] = Field(
        description="The symbols 1 to 6. A 4×4 grid has the first four."
    )
    group_height: int = Field(description="The number of rows in a group.")
    levels: list[str]
    bots: list[BotLine] = Field(description="The bots that can play in a contest.")
    turn_seconds: int


@router.post("/check", response_model=SudokuCheck, dependencies=[Depends(count_request)])
async def sudoku_check(body: ProgressKeys) -> Any:
    """Which stones are wrong. Cells are numbered from 0 in reading order."""
    return check_keys(body.progress())


@router.post("/hint", response_model=SudokuHint, dependencies=[Depends(count_request)])
async def sudoku_hint(body: SudokuHintBody) -> Any:
    """Point out a wrong stone if there is one, and otherwise the easiest next step."""
    return hint_keys(body.progress(), body.theme, body.language)


@router.get("", response_model=SudokuBook)
async def sudoku_book() -> Any:
    """The themes with their drawings, and what a contest may be played with."""
    return {
        "themes": {
            theme: [
                {
                    "names": {code: symbol_names(theme, code)[n] for code in LANGUAGES},
                    "svg": symbol_svg(symbol),
                }
                for n, symbol in enumerate(symbols)
            ]
            for theme, symbols in THEMES.items()
        },
        "group_height": GROUP_HEIGHT,
        "levels": LEVELS,
        "bots": [{"name": name, "about": about} for name, (_, about) in MODELS.items()],
        "turn_seconds": MINUTE // 1000,
    }
