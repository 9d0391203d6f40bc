"""A stored game as text in the style of chess's PGN, which `ratings --results` reads back."""

import textwrap
from collections.abc import Iterator, Mapping
from datetime import date

from pipeline.games.state import ABANDONED, PERSON
from pipeline.games.stored import StoredGame
from pipeline.store.store import Row

START = r"^\[Event "  # of every such file
_WIDTH = 79  # the standard's longest line of moves
_RESULTS = {-1: "1-0", 0: "1/2-1/2", 1: "0-1"}


def game_text(game: StoredGame, labels: Mapping[str, str], day: date | None, sample: str) -> str:
    """`labels` says what to call each identity. Games with the same `sample` share their opening."""
    row = game.row
    sides = [seat for seat in game.seats if seat["seat"] == seat["side"]]
    first = row["starter"] % len(sides)
    sides = sides[first:] + sides[:first]  # in the order of their turns, so White starts
    names, places = [_name(seat, labels) for seat in sides], [seat["place"] for seat in sides]
    # The standard asks for these seven tags, in this order.
    tags = {
        "Event": row.get("tournament", "Room"),
        "Site": "?",
        "Date": f"{day:%Y.%m.%d}" if day else "????.??.??",
    }
    tags |= {"Round": str(row.get("number", "-")), "White": "?", "Black": "?", "Result": "*"}
    if len(sides) == 2:
        result = _RESULTS[(places[0] > places[1]) - (places[0] < places[1])]
        tags |= {"White": names[0], "Black": names[1], "Result": result}
    else:
        result = "*"
        tags |= {f"Player{number}": name for number, name in enumerate(names, start=1)}
        tags["Places"] = " ".join(map(str, places))
    tags |= {"Variant": row["pool"], "MatchId": row["match_id"], "Starter": str(row["starter"])}
    tags |= {"Opening": row["setup"], "OpeningId": sample}
    tags |= {"Termination": _termination(game), "EndReason": row["end_reason"]}
    header = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
    moves = textwrap.fill(
        " ".join([*_moves(game), result]), _WIDTH, break_long_words=False, break_on_hyphens=False
    )
    return f"{header}\n{moves}\n\n"


def _name(seat: Row, labels: Mapping[str, str]) -> str:
    """A person who has taken a bot's name must not be rated as that bot."""
    if seat["identity"] != PERSON:
        return labels[seat["identity"]]
    return seat["bot"] + " (person)" * (seat["bot"].casefold() in map(str.casefold, labels.values()))


def _termination(game: StoredGame) -> str:
    """One of the standard's words for how a game ended."""
    if game.row["end_reason"] != "forfeit":
        return {"round_limit": "adjudication", ABANDONED: "abandoned"}.get(game.row["end_reason"], "normal")
    faults = {seat["fault"] for seat in game.seats}
    return "time forfeit" if "timeout" in faults else "abandoned" if "crash" in faults else "rules infraction"


def _moves(game: StoredGame) -> Iterator[str]:
    info, round = game.info(), 0
    for number, turn in enumerate(game.turns()):
        if turn.round != round:
            yield f"{(round := turn.round)}."
        yield "-".join(map(str, turn.move)) or "pass"
        if number in info:
            yield f"{{{info[number]}}}"
    for seat in game.seats:
        if remarks := game.remarks(seat):
            cause = (seat.get("fault_detail") or "").partition("\n")[0]
            remark = ": ".join(filter(None, [seat["bot"], remarks, cause]))
            # No bracket is left in it, so no line of it can pass for a tag.
            yield "{" + remark.translate(str.maketrans("{}[]", "()()")) + "}"


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')
