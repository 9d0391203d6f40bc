"""The computer's solution: one that a model player really found, with as many moves as the day needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from engine.speedfrog.board import distances
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.attempts import Pond, check
from engine.speedfrog.puzzle.generate.players import KINDS, Line, crowd
from engine.speedfrog.puzzle.generate.tries import MAX_LINE
from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle

_STEPS = distances(frozenset([0]))  # to the goal's very tip


def computer_solution(
    puzzle: Puzzle,
    solution: Sequence[Move],
    played: Iterable[Line | None],
    skill: float,
    lengths: Sequence[int],
) -> tuple[Move, ...] | None:
    """A solution with the earliest of `lengths` that any player's has. One with no wasted move comes first.

    `solution` is a shortest one, and `played` are those of the players who graded the puzzle.
    """
    found: dict[tuple[bool, int], Line] = {}
    for line in filter(None, chain(played, _further_lines(puzzle, ends_of(solution), skill))):
        if len(line) in lengths and (False, lengths.index(len(line))) not in found:
            found.setdefault((wastes_a_move(puzzle, line), lengths.index(len(line))), line)
            if (False, 0) in found:
                break
    return paths_of(puzzle, found[min(found)]) if found else None


def _further_lines(puzzle: Puzzle, best: Line, skill: float) -> Iterator[Line]:
    def after(opening: Line, skill: float, players: int) -> Iterator[Line]:
        rest = replace(puzzle, frogs=tuple(Pond.of(puzzle).after(opening).frogs))
        return (
            opening + line for line in islice(crowd(rest, skill, len(opening)), players) if line is not None
        )

    yield best
    for share in 0.75, 0.5, 0.25, 0:  # weaker players need more moves
        yield from after((), skill * share, 10 * len(KINDS))
    for known in range(1, len(best)):  # and those who know how the best solution begins need fewer
        yield from after(best[:known], skill, 2 * len(KINDS))
    for known in range(max(0, len(best) - 3), len(best)):  # where nobody errs, one move has to be a slip
        for slip in ends_of(Pond.of(puzzle).after(best[:known]).moves()):
            yield from after((*best[:known], slip), skill, 1)


def wastes_a_move(puzzle: Puzzle, line: Line) -> bool:
    """Whether a solution still works with one move left out, or with two moves of one frog made one."""
    challenge = Challenge(puzzle, 0, 0)
    for n, (origin, stop) in enumerate(line):
        before, rest = line[:n], line[n + 1 :]
        shorter = [before + rest]
        if (next_own := next((m for m, move in enumerate(rest) if move[0] == stop), None)) is not None:
            between, both, after = rest[:next_own], ((origin, rest[next_own][1]),), rest[next_own + 1 :]
            shorter = [
                before + both + between + after,
                before + between + both + after,
                before + between + after,
            ]
        if any(check(challenge, other).solved for other in shorter):
            return True
    return False


def greedy_moves(puzzle: Puzzle) -> int | None:
    """The moves of a player who always gains the most rows and never repeats a position, if it gets home."""
    pond, seen = Pond.of(puzzle), set()
    while not pond.solved:
        seen.add(pond.frogs)
        moves = sorted(pond.moves(), key=lambda move: _STEPS[move[-1]] - _STEPS[move[0]])
        fresh = next((after for move in moves if (after := pond.after([move])).frogs not in seen), None)
        if fresh is None or len(seen) > MAX_LINE:
            return None
        pond = fresh
    return len(seen)


def ends_of(moves: Iterable[Move]) -> Line:
    return tuple((move[0], move[-1]) for move in moves)


def paths_of(puzzle: Puzzle, line: Line) -> tuple[Move, ...]:
    """Each move with its shortest path, or `IllegalMove`."""
    start = Pond.of(puzzle)
    return tuple(start.after(line[:n]).judge(move) for n, move in enumerate(line))
