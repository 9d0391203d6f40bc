"""A person's game against the computer: hints, undo and its price, and which wins count as fast."""

from collections.abc import Sequence

from engine.errors import IllegalMove
from engine.game import BotSpec, Opening, Record, Turns
from engine.rng import derive
from engine.speedfrog.bots.levels import BuiltInBot, make_bot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.game import ExternalBot, record_of, take_turns
from engine.speedfrog.match import Match
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.replay import RESIGNED, Faults, replay
from engine.speedfrog.rules import Rules


def is_fast_win(rules: Rules, place: int, remaining: int, undos: int) -> bool:
    """Whether a solo game belongs on the list of the fastest wins.

    All ten frogs must be home. A win by a filled goal, on distance or by a rival's forfeit does not count.
    """
    full_game = rules.jumps == "chain" and rules.frogs == 10 and not rules.pairs
    return full_game and place == 1 and remaining == 0 and not undos


def draw_starter(rules: Rules, seed: int) -> int:
    """The clan that is drawn to move first."""
    return derive(seed, "starter") % rules.clans


class Solo:
    """Between calls it is the person's turn, or the game is over.

    `players` has one entry for each clan, and None for the person's.
    """

    def __init__(self, rules: Rules, players: Sequence[BuiltInBot | ExternalBot | None], seed: int) -> None:
        self.clan, self.seed = players.index(None), seed
        self.match = Match(Position.start(rules, draw_starter(rules, seed)))
        self.faults: Faults = {}
        self.undos = self.hints = 0
        self._players = players
        self._own_turns: list[int] = []
        self._let_others_move()

    @property
    def replies(self) -> list[Move]:
        """The turns since the person's last."""
        return self.match.moves[self._own_turns[-1] + 1 if self._own_turns else 0 :]

    @property
    def can_undo(self) -> bool:
        return bool(self._own_turns) and not self.match.over

    def play(self, move: Sequence[int]) -> None:
        """Make the person's move, or pass, and let the others reply. Raises `IllegalMove`."""
        turn = len(self.match.moves)
        self.match.play(move)
        self._own_turns.append(turn)
        self._let_others_move()

    def hint(self) -> Move:
        self.hints += 1
        match = self.match
        return choose(make_bot(BotSpec("strong")), match.position, self.seed, match.round, match.moves)

    @property
    def decided(self) -> bool:
        """Whether the game goes on, but the person is far ahead of or far behind each side left in it."""
        match, sides = self.match, self.match.rules.sides
        clans = match.standing()
        left = [sum(clan.remaining for clan in clans[side::sides]) for side in range(sides)]
        playing = {clan % sides for clan in range(len(clans)) if not match.has_finished(clan)}
        rivals = playing - {clan % sides for clan in (self.clan, *self.faults)}
        pairs = (sorted([left[self.clan % sides], left[side]]) for side in rivals)
        return not match.over and all(more > 2 * less + match.rules.frogs // 2 for less, more in pairs)

    def play_out(self) -> None:
        """Let the strong bot make the person's remaining moves, each of which counts as a hint."""
        if not self.decided:
            raise IllegalMove("the game is over" if self.match.over else "the game is not decided yet")
        while not self.match.over:
            self.play(self.hint())

    def undo(self) -> None:
        """Take back the person's last move and the replies to it."""
        if self.match.over:
            raise IllegalMove("the game is over")
        if not self._own_turns:
            raise IllegalMove("there is no move to take back")
        kept = self.match.moves[: self._own_turns.pop()]
        self.match, self.faults = replay(self.match.first, Turns.of(kept), self.faults)
        self.undos += 1

    def resign(self) -> None:
        """Give up, which ends the game at once. Raises `IllegalMove` if it is over."""
        self.match.resign()
        self.faults[self.clan] = (RESIGNED, len(self.match.moves))

    def record(self) -> Record:
        """The finished game. Its points are those on the board, before the price of undos."""
        opening = Opening(self.match.first.to_move, "")
        return record_of(self.match, opening, self.faults, [0.0] * len(self._players))

    def _let_others_move(self) -> None:
        sides = self.match.rules.sides
        take_turns(self.match, self._players, self.faults, self.seed)
        # A partner's fault puts the person out too.
        while not self.match.over and any(clan % sides == self.clan % sides for clan in self.faults):
            self.match.time_out()
            take_turns(self.match, self._players, self.faults, self.seed)
