"""Results from anywhere, gathered into matches. Rows that were joined or pasted twice must not merge."""

import logging
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import BadInput
from pipeline.inputs.csv_file import MAX_BYTES
from pipeline.inputs.names import check_name, normal_form
from pipeline.inputs.results import OCCASIONS, Entrant, entrants_of
from pipeline.inputs.text import Cap, lines_of, located, open_text
from pipeline.rating.results import Integers, Results

Mask = NDArray[np.bool_]

MAX_ENTRANTS = 100
MAX_BOTS = 2_000
MAX_VARIANTS = 1_000
MAX_LINES = 10_000_000
MAX_SEATS = 4_000_000  # the matches times the entrants of the largest
_UNNAMED = "results"  # the pool of a file that has only one, and of the games that name no variant

log = logging.getLogger(__name__)


def read_pools(file: str | Path) -> dict[str, Results]:
    """The results under each set of rules. Matches that share an `opening` count as one sample."""
    with open_text(file, MAX_BYTES, Cap(MAX_LINES, "lines")) as stream:
        seats = _Seats(entrants_of(lines_of(stream)))
        seats.tell_apart()
        seats.check()
        seats.warn_if_doubled()
        _warn_of_twins(seats.bots)
        return seats.pools()


class _Seats:
    """An array for each column, with an item for each entrant. Text is kept as its hash, 0 if it is empty."""

    def __init__(self, entrants: Iterable[Entrant]) -> None:
        self.bots: dict[str, int] = {}
        self._variants: dict[str, int] = {}
        self._names: list[str] = []  # of the first matches, for messages
        columns = self._read(entrants)
        if not columns:
            raise BadInput("holds no results of played games")
        self._columns = {name: np.asarray(column) for name, column in columns.items()}
        self._line, self._bot, self._place = (self._columns.pop(name) for name in ("line", "bot", "place"))
        self._match, self._variant = _numbered(self._columns.pop("match")), self._columns.pop("variant")
        # Book moves that every game has are the file's start position, and no choice among openings.
        if len(np.unique((book := self._columns.pop("book"))[book != 0])) > 1:
            self._columns["opening"] = self._columns["opening"] | book

    def _read(self, entrants: Iterable[Entrant]) -> "dict[str, array[int]]":
        columns: dict[str, array[int]] = defaultdict(
            partial(array, "i"), match=array("q"), opening=array("q"), book=array("q")
        )
        typed: dict[str, int] = {}
        others: list[str] | None = None
        unnamed = 0
        for count, (line, match, bot, place, cells) in enumerate(entrants):
            if count == MAX_SEATS:
                raise BadInput(f"has more entrants in all than the limit of {MAX_SEATS:,}")
            if bot not in typed:
                with located(f"line {line}"):
                    typed[bot] = self._number(bot, len(typed))
            if (variant := cells.get("variant") or _UNNAMED) not in self._variants:
                with located(f"line {line}"):
                    self._add_variant(variant)
            if count < 100_000:
                self._names.append((match or "")[:40])
            if others is None:
                others = [name for name in ("seat", *OCCASIONS) if name in cells and match]
            columns["line"].append(line)
            columns["match"].append(hash(match) if match else unnamed // 2)
            unnamed += not match
            columns["bot"].append(typed[bot])
            columns["place"].append(place)
            columns["variant"].append(self._variants[variant])
            columns["opening"].append(hash(cells.get("opening", "")))
            columns["book"].append(hash(cells.get("book", "")))
            for name in others:  # only ever compared within one match, so few bits will do
                columns[name].append(hash(cells.get(name, "")) >> 32)
        return columns if typed else {}

    def _number(self, bot: str, spellings: int) -> int:
        name = check_name("bot", normal_form(bot))
        if (number := self.bots.setdefault(name, len(self.bots))) == MAX_BOTS or spellings > 10 * MAX_BOTS:
            raise BadInput(f"there are more bots than the limit of {MAX_BOTS:,}")
        return number

    def _add_variant(self, name: str) -> None:
        if len(self._variants) == MAX_VARIANTS:
            raise BadInput(f"there are more variants than the limit of {MAX_VARIANTS:,}")
        self._variants[check_name("variant", name)] = len(self._variants)

    def tell_apart(self) -> None:
        """Split a match by a column such as `event`, if each of its parts is a whole match."""
        for name in (*OCCASIONS, "opening"):
            if name in self._columns and self._columns[name].any():
                part = _numbered(self._match, self._columns[name])
                splits = np.bincount(self._match, ~self._whole(part)[part]) == 0
                self._match = _numbered(np.where(splits[self._match], part, -1 - self._match))

    def _whole(self, part: Integers) -> Mask:
        """For each part, whether it could be a match of its own: it has rivals, and a winner."""
        return (np.bincount(part) > 1) & (np.bincount(part, self._place == 1) > 0)

    def check(self) -> None:
        match = self._match
        sizes = np.bincount(match)[match]
        self._refuse(sizes < 2, "has only one entrant")
        self._check_runs()
        self._refuse(sizes > MAX_ENTRANTS, f"has more entrants than the limit of {MAX_ENTRANTS}")
        if (match.max() + 1) * sizes.max() > MAX_SEATS:
            raise BadInput(
                f"has {match.max() + 1:,} matches, and the largest has {sizes.max()} entrants. "
                f"These two numbers multiplied may be at most {MAX_SEATS:,}"
            )
        again = _repeats(_numbered(match, self._bot, self._place, self._columns.get("seat", self._bot)))
        if not again.any():
            return
        # One bot may take two seats and tie with itself, or be its own partner. But then two firsts and a
        # second, in a match that is larger than others, are far more likely two matches.
        crowded = np.bincount(match, self._place == 1) > 1
        crowded &= np.bincount(match, self._place == 2) > 0
        cause = (
            "has a bot twice in the same place. If rows were pasted twice, delete them; if two matches have"
            " one name, add a column event; if the bot took two seats, add a column seat"
        )
        self._refuse(again & crowded[match] & (sizes > sizes.min()), cause)
        log.warning("In the results, %s %s.", self._where(int(again.argmax())), cause)

    def warn_if_doubled(self) -> None:
        """Games that have no name can show only as a whole that their file was joined to itself."""
        rows = np.stack([self._bot, self._place, self._columns["opening"]], axis=1)
        half = len(rows) // 2
        if any(self._names) or half < 8 or not np.array_equal(rows[:half], rows[half:]):
            return
        # A short pattern repeats by itself, as when one bot wins every game of a match.
        if not any(np.array_equal(rows[step:], rows[:-step]) for step in range(2, min(half, 25), 2)):
            log.warning(
                "From line %d on, the results repeat those above, game for game. All of them are counted,"
                " so delete them if they stand in the file twice.",
                self._line[half],
            )

    def _check_runs(self) -> None:
        """A match's rows may lie apart, but not in several runs that are each a whole match."""
        starts = np.diff(self._match, prepend=-1) != 0
        run = np.cumsum(starts) - 1
        rivals = np.bincount(run, self._bot != self._bot[starts][run]) > 0
        rows = np.flatnonzero(starts)[self._whole(run) & rivals]
        repeated = np.zeros(len(run), bool)
        repeated[rows[_repeats(_numbered(self._match[rows]))]] = True
        self._refuse(
            repeated,
            "was given before. If rows were pasted twice, delete them; if these are other matches, name"
            " them otherwise, or add a column event that tells them apart",
        )

    def _refuse(self, rows: Mask, cause: str) -> None:
        if rows.any():
            raise BadInput(f"{self._where(int(rows.argmax()))} {cause}")

    def _where(self, row: int) -> str:
        first = int((self._match == self._match[row]).argmax())
        name = f" {self._names[first]!r}" if first < len(self._names) else ""
        return f"line {self._line[row]}: the match{name}"

    def pools(self) -> dict[str, Results]:
        whole = self._results()
        if len(self._variants) == 1:
            return {_UNNAMED: whole}
        variants = np.empty(len(whole.places), np.int32)
        variants[self._match] = self._variant
        return {name: _part(whole, variants == number) for name, number in self._variants.items()}

    def _results(self) -> Results:
        sizes = np.bincount(self._match)
        order = np.argsort(self._match, kind="stable")
        match = self._match[order]
        seat = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[match]
        entrants, places = np.full((2, len(sizes), sizes.max()), -1, np.int32)
        entrants[match, seat], places[match, seat] = self._bot[order], self._place[order]
        openings, samples = self._columns["opening"], np.arange(len(sizes))
        samples[self._match[openings != 0]] = openings[openings != 0]
        return Results(list(self.bots), entrants, places, _numbered(samples))


def _part(whole: Results, games: Mask) -> Results:
    """These games, with only the bots and the seats that they have."""
    width = (whole.entrants[games] >= 0).sum(axis=1).max()
    entrants, places = whole.entrants[games, :width], whole.places[games, :width]
    played = np.unique(entrants[entrants >= 0])
    entrants = np.where(entrants < 0, -1, np.searchsorted(played, entrants))
    return Results([whole.bots[bot] for bot in played], entrants, places, _numbered(whole.samples[games]))


def _numbered(first: Integers, *others: Integers) -> Integers:
    """A number for each distinct row of these columns, from 0 in the order in which they appear."""
    _, starts, numbers = np.unique(first, return_index=True, return_inverse=True)
    numbers = np.argsort(np.argsort(starts))[numbers]
    return _numbered(numbers * len(first) + _numbered(*others)) if others else numbers


def _repeats(numbers: Integers) -> Mask:
    """Which of the numbers from `_numbered` have appeared before."""
    return np.diff(np.maximum.accumulate(numbers), prepend=-1) == 0


def _warn_of_twins(bots: Iterable[str]) -> None:
    spellings = defaultdict(list)
    for bot in bots:
        letters = unicodedata.normalize("NFKD", bot.casefold())
        spellings["".join(sign for sign in letters if sign not in " _-.*\ufffd" and _shows(sign))].append(bot)
    for twins in spellings.values():
        if len(twins) > 1:
            named = " and ".join(map(repr, twins))
            log.warning("%s are rated as different bots. If they are one, spell its name one way.", named)


def _shows(sign: str) -> bool:
    return not unicodedata.combining(sign) and sign.isprintable()
