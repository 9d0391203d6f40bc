"""Solo games: seating the bots, storing the game, and which wins count as fast."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from engine.errors import BadInput
from engine.game import Game
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.rules import SEATING
from engine.speedfrog.scoring import after_undos
from engine.speedfrog.solo import Solo, is_fast_win
from pipeline.ccp.outside import OutsideBot
from pipeline.ccp.player import OutsidePlayer
from pipeline.games.speedfrog.rules import speedfrog_rules
from pipeline.games.state import PERSON
from pipeline.inputs.names import check_name
from pipeline.settings import MatchSettings
from pipeline.store.schemas import GAME_COLUMNS, SEAT_COLUMNS
from pipeline.store.store import Row
from pipeline.tournament.plan import Plan, Played
from pipeline.tournament.rows import to_rows

_BOTTOM = 3  # the point that is nearest the player when the pond is not turned


@dataclass(frozen=True)
class SoloGame:
    """A game under way, and who sits at it."""

    game: Speedfrog
    solo: Solo
    names: list[str]  # by clan
    identities: list[str]

    def row(self, day: date) -> Row:
        """The finished game as a row of `solos`."""
        solo = self.solo
        played = Played(0, 0, solo.seed, self.names, self.identities, solo.record())
        return solo_row(self.game, played, solo.clan, solo.undos, solo.hints) | {"date": day}


def solo_row(game: Game, played: Played, seat: int, undos: int, hints: int) -> Row:
    """A row of `solos`, but for its date, its number and its `match_id`."""
    own = played.record.seats[seat]
    match, seats = to_rows("solo", game, [played])
    return {
        "player": played.names[seat],
        "seat": seat,
        "place": own.place,
        "points": after_undos(own.points, undos),
        "own_moves": own.own_moves,
        "undos": undos,
        "hints": hints,
        **match.select(GAME_COLUMNS).to_pylist()[0],
        "seats": [one | {"cpu_seconds": None} for one in seats.select(SEAT_COLUMNS).to_pylist()],
    }


def seating(clans: int, seat: int | None, bots: int) -> list[int | None]:
    """For each clan, the number of its bot, or None for the player's clan.

    The bots take the seats after the player's, and again from the first bot if there are too few.
    """
    if seat is None:
        seat = SEATING[clans].index(_BOTTOM) if _BOTTOM in SEATING[clans] else 0
    if seat not in range(clans):
        raise BadInput(f"there is no seat {seat}: the clans are numbered 0 to {clans - 1}")
    if bots >= clans:
        raise BadInput(f"{bots} bots and you do not fit among {clans} clans: choose more clans")
    return [None if clan == seat else (clan - seat - 1) % clans % bots for clan in range(clans)]


@contextmanager
def start_game(
    player: str, seat: int | None, bots: Sequence[str], settings: MatchSettings, key: str
) -> Iterator[SoloGame]:
    """Begin a game in the terminal, where outside bots may play too."""
    player, game = check_name("player", player), Speedfrog(speedfrog_rules(settings.rules))
    plan = Plan.of("solo", game, bots, settings, key)
    numbers = seating(game.seats, seat, len(bots))
    plan = plan.introduced()
    with ExitStack() as programs:
        players: list[Any] = [None] * game.seats
        names, identities = [player] * game.seats, [PERSON] * game.seats
        for clan, number in enumerate(numbers):
            if number is not None:
                bot = plan.bots[number]
                players[clan] = (
                    programs.enter_context(OutsidePlayer(bot)) if isinstance(bot, OutsideBot) else bot
                )
                names[clan], identities[clan] = plan.names[number], bot.identity
        yield SoloGame(game, Solo(game.rules, players, plan.seed), names, identities)


def is_fast_row(game: Row) -> bool:
    """Whether a row of `solos` belongs on the list of the fastest wins."""
    rules, own = speedfrog_rules(json.loads(game["rules"])), game["seats"][game["seat"]]
    return is_fast_win(rules, game["place"], own["remaining"], game["undos"])
