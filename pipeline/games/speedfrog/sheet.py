"""A printable booklet of puzzles, with their solutions at the back."""

import logging
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from engine.errors import BadInput, unknown
from engine.speedfrog.puzzle.generate.titles import LANGUAGES, translated
from pipeline.drawing.sheets import check_sheet, write_sheet
from pipeline.games.speedfrog.bank import bank_puzzles
from pipeline.games.speedfrog.daily import challenge_of, table_of
from pipeline.games.speedfrog.drawing import render
from pipeline.store.store import Row, Store

_WEEK = 7
_WORDS = {
    "en": {
        "booklet": "Speedfrog puzzles",
        "name": "Name",
        "rules": (
            "Bring all the green frogs onto the yellow pads in as few moves as you can. A move is one step "
            "to a free pad, or a chain of jumps, each over one neighbouring frog to the free pad right "
            "behind it. The grey frogs sleep and never move. No frog may leave the yellow pads."
        ),
        "puzzle": "Puzzle",
        "computer": "The computer needs {} moves. Can you do it in fewer?",
        "frogs": "The frogs start on the pads {}.",
        "par": "The fewest possible: {}",
        "your_moves": "Your moves, from pad to pad",
        "solutions": "Solutions",
        "reading": "Each move gives the pad where the frog sits, and then each pad on which it lands.",
        "date": "{:%Y-%m-%d}",
    },
    "de": {
        "booklet": "Speedfrog-Rätsel",
        "name": "Name",
        "rules": (
            "Bringe alle grünen Frösche mit möglichst wenigen Zügen auf die gelben Seerosen. Ein Zug ist ein "
            "Schritt auf eine freie Seerose oder eine Sprungkette: Jeder Sprung führt über einen "
            "Nachbarfrosch auf die freie Seerose direkt dahinter. Die grauen Frösche schlafen und bewegen "
            "sich nie. Kein Frosch darf die gelben Seerosen verlassen."
        ),
        "puzzle": "Rätsel",
        "computer": "Der Computer braucht {} Züge. Schaffst du es mit weniger?",
        "frogs": "Die Frösche starten auf den Seerosen {}.",
        "par": "Bestmöglich: {}",
        "your_moves": "Deine Züge, von Seerose zu Seerose",
        "solutions": "Lösungen",
        "reading": "Jeder Zug nennt die Seerose, auf der der Frosch sitzt, und dann jede, auf der er landet.",
        "date": "{:%d.%m.%Y}",
    },
}

log = logging.getLogger(__name__)


def chosen_days(
    store: Store, first: date | None, days: int | None, track: str | None, today: date
) -> list[Row]:
    """The stored ones among `days` days from `first`. By default, the latest that are over.

    The booklet has the solutions, so no default reaches from the past into a day that is not over.
    """
    rows = [row for row in store.read(table_of(track)).to_pylist() if row.get("track") == track]
    count = days or _WEEK
    if first:
        if not days and first < today:
            count = min(count, (today - first).days)
        rows = [row for row in rows if 0 <= (row["date"] - first).days < count]
    elif rows and not (rows := [row for row in rows if row["date"] < today][-count:]):
        raise BadInput(
            f"no day in {store.folder} is over yet, and a booklet shows the solutions. Make practice puzzles "
            "with `speedfrog puzzle bank`, or choose the days with --from"
        )
    if not rows:
        span = f" for the {count:,} days from {first}" if first else ""
        raise BadInput(
            f"there are no puzzles{span} in {store.folder}: make some with `speedfrog puzzle generate`"
        )
    if rows[-1]["date"] >= today:
        log.warning("The booklet shows the solutions of days that are not over. Keep it from the players.")
    return rows


def chosen_practice(
    store: Store, count: int, skip: int, frogs: int | None, theme: str | None, difficulty: float | None
) -> list[Row]:
    """The bank's first puzzles that fit, after `skip` of them, from easy to hard."""
    rows = list(bank_puzzles(store).values())
    if theme and theme not in (themes := {name for row in rows for name in row["themes"]}) and rows:
        raise unknown("theme", theme, sorted(themes))
    fitting = [
        row
        for row in rows
        if frogs in (None, len(row["frogs"]))
        and theme in (None, *row["themes"])
        and (difficulty is None or abs(row["difficulty"] - difficulty) <= 0.5)
    ]
    if not (chosen := fitting[skip : skip + count]):
        raise BadInput(
            f"the bank in {store.folder} has {len(rows):,} puzzles, and none of them fits: "
            "add more with `speedfrog puzzle bank`"
        )
    return sorted(chosen, key=lambda row: (row["difficulty"], row["par"]))


def write_booklet(file: Path, rows: Sequence[Row], language: str) -> None:
    """One HTML file that needs no other."""
    if language not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    check_sheet(file, "a booklet of puzzles", "<title>Speedfrog(-Rätsel| puzzles)</title>", len(rows))
    puzzles = [
        row
        | {"puzzle": challenge_of(row).puzzle, "title": row["title"] and translated(row["title"])[language]}
        for row in rows
    ]
    write_sheet(file, render("sheet.html", puzzles=puzzles, language=language, words=_WORDS[language]))
