"""The forecast of any position: by solving the race if it has come to that, and else by `strong`'s search."""

from dataclasses import replace

from engine.game import BotSpec, Budget
from engine.speedfrog import referee
from engine.speedfrog.analysis.readout import Forecast, estimate, is_playing, read_search
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.nnue.network import bias_row
from engine.speedfrog.bots.play import searcher
from engine.speedfrog.bots.search.candidates import FINE_MARGIN
from engine.speedfrog.bots.search.context import UNLIMITED, start_search
from engine.speedfrog.bots.search.race import RACE_HORIZON, race
from engine.speedfrog.bots.search.sides import is_race, set_up_root
from engine.speedfrog.bots.searcher import evaluations
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import PASS, destination_of, origin_of
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import MAX_ROUNDS, Rules

STRONG = make_bot(BotSpec("strong"))
# A beam search may miss the shortest way home, and does so more often the longer that is. So a race only
# counts as solved if the first clan is home within this many moves.
SOLVED_WITHIN = 12
_LEAST_RACE_NODES = 2_000


class Analyst:
    """It looks at the positions of one game, and remembers the ways home that it has found in them."""

    def __init__(self, nodes: int, race_nodes: int = _LEAST_RACE_NODES, seed: int = 0) -> None:
        """`nodes` are for each position. In a race, each clan gets them, and at least `race_nodes`."""
        self._bot, self._seed = replace(STRONG, budget=Budget(nodes=nodes)), seed
        self._race_nodes = max(nodes, race_nodes)
        self._ways_home: dict[tuple[int, bytes], tuple[int, int]] = {}

    def look(self, match: Match) -> Forecast:
        """A clan that has forfeited only passes, so the line begins with the next one that plays."""
        while not match.over and not is_playing(match, match.to_move):
            (match := match.copy()).time_out()
        if match.over:
            needs = self._needs_in_race(match)
            return Forecast(needs) if needs else estimate(self._bot, match)
        return self._race(match) or self._search(match)

    def whole_line(self, match: Match, forecast: Forecast) -> tuple[Move, ...]:
        """The forecast's line. In a race it goes on until a clan is home."""
        played, line = match.copy(), []
        playing = [clan for clan in range(match.rules.clans) if is_playing(match, clan)]
        while not played.over and all(is_playing(played, c) for c in playing) and (on := self._race(played)):
            played.play(on.line[0])
            line.append(on.line[0])
        return tuple(line) or forecast.line

    def _search(self, match: Match) -> Forecast:
        forecast = read_search(self._bot, match, searcher().move(self._bot, match, self._seed))
        (after := match.copy()).play(forecast.line[0])
        if after.has_finished(match.to_move) and _has_winner(after) and not _has_winner(match):
            # The mover wins at once, which is certain among any number of clans.
            needs = [
                1.0 if c == match.to_move else max(n, 1.0) * bool(n) for c, n in enumerate(forecast.needs)
            ]
            return Forecast(tuple(needs), forecast.line, solved=True)
        return forecast

    def _race(self, match: Match) -> Forecast | None:
        """None unless all clans have passed each other, and the race is decided before the round limit."""
        if not (needs := self._needs_in_race(match)):
            return None
        decided_in = max(needs) if match.rules.pairs else min(filter(None, needs))
        move, after = self._way_home(match, match.to_move)[1], match.copy()
        if match.round + decided_in > MAX_ROUNDS:
            return None
        if move == PASS or not referee.try_turn(after.state, origin_of(move), destination_of(move)):
            return None
        return Forecast(needs, (after.moves[-1],), solved=decided_in <= SOLVED_WITHIN)

    def _needs_in_race(self, match: Match) -> tuple[float, ...] | None:
        """None unless all clans have passed each other, and each finds a way home."""
        clans = [clan for clan in range(match.rules.clans) if is_playing(match, clan)]
        if not all(is_race(_as_mover(match, clan).state) for clan in clans):
            return None
        lengths = {clan: self._way_home(match, clan)[0] for clan in clans}
        needs = tuple(float(lengths.get(clan, 0)) for clan in range(match.rules.clans))
        return needs if all(lengths.values()) else None

    def _way_home(self, match: Match, clan: int) -> tuple[int, int]:
        """The length of the shortest way that the beams find, or 0, and its first move."""
        key = clan, match.state[0]["frogs"][clan].tobytes()  # the other clans are out of its way
        if key not in self._ways_home:
            memory, state, net = searcher(), _as_mover(match, clan).state, evaluations(self._bot, match)[1]
            ctx, root = memory.context, memory.nodes[0]
            ctx["bias_row"], ctx["mirrored"] = bias_row(match.rules), 0
            ctx["fine_margin"] = FINE_MARGIN
            start_search(state, ctx, root, self._race_nodes, UNLIMITED, 0)
            set_up_root(state, ctx, net, root, True)
            move = race(ctx, net, memory.nodes, memory.beam, memory.candidates, clan, RACE_HORIZON)
            self._ways_home[key] = int(memory.beam["length"]), move
        return self._ways_home[key]


def warm_up() -> None:
    """Compile or load all that an analysis needs: alpha-beta, the tree search and the race."""
    for position in Position.start(Rules(2)), Position.start(Rules(3)), Position([[102], [17]]):
        Analyst(100).look(Match(position))


def _as_mover(match: Match, clan: int) -> Match:
    turned = match.copy()
    turned.state["to_move"] = clan
    return turned


def _has_winner(match: Match) -> bool:
    return bool(match.state[0]["places"].any())
