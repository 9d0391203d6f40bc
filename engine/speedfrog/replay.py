"""Playing a stored game again. An audit does this a million times, so ordinary turns are compiled."""

from collections.abc import Callable

import numpy as np

from engine.errors import IllegalMove
from engine.game import Turn, Turns
from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog import referee
from engine.speedfrog.bitboard import SPOT
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import PASS
from engine.speedfrog.notation import Move, format_move
from engine.speedfrog.position import Position

Faults = dict[int, tuple[str, int]]  # by clan: the kind, and the turn
RESIGNED = "resigned"  # the kind for a person who gave up


def replay(
    first: Position, turns: Turns, claimed: Faults, note: Callable[[Turn], None] | None = None
) -> tuple[Match, Faults]:
    """The game after these turns, and those of the `claimed` faults that fall within them."""
    match, count = Match(first), len(turns.lengths)
    faults: Faults = {}
    ordinary = 0 if note else max(min([count, *(turn for _, turn in claimed.values())]), 0)
    pads, lengths = (np.frombuffer(part, np.uint8) for part in (turns.numbers, turns.lengths[:ordinary]))
    done = _play_turns(match.state, pads, lengths)
    moves = turns.unpacked() if done < count else []
    for turn in range(done, count + 1):
        if (fault := claimed.get(match.to_move)) and fault[1] == turn:
            faults[match.to_move] = fault
            (match.resign if fault[0] == RESIGNED else match.forfeit)()
        if turn < count:
            if note:
                note(Turn(match.round, match.to_move, moves[turn]))
            _replay_turn(match, moves[turn], turn)
    return match, faults


def _replay_turn(match: Match, move: Move, turn: int) -> None:
    try:
        if move:
            match.play((move[0], move[-1]))  # the caller compares the paths
        else:
            match.time_out()
    except IllegalMove as error:
        raise IllegalMove(f"turn {turn + 1}, {format_move(move)}: {error}") from None


@kernel
def _play_turns(state: referee.State, pads: Array, lengths: Array) -> int:
    """Play turns for as long as they are legal, and count them. `_replay_turn` can explain the next one."""
    at = 0
    for turn in range(len(lengths)):
        end = at + lengths[turn]
        if state[0]["end"] != referee.PLAYING or end > len(pads):
            return turn
        if end == at:
            referee.take_turn(state, PASS)
        elif max(pads[at], pads[end - 1]) >= len(SPOT) or not referee.try_turn(
            state, SPOT[pads[at]], SPOT[pads[end - 1]]
        ):
            return turn
        at = end
    return len(lengths)
