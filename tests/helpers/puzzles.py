"""Puzzles for tests."""

from random import Random

from hypothesis import strategies as st

from engine.speedfrog.puzzle.puzzle import Puzzle

RULES = st.fixed_dictionaries(
    {"goal": st.sampled_from(["point", "tip"]), "goal_lock": st.sampled_from(["strict", "landing"])}
)


def puzzle_of(case):
    return Puzzle(**{key: case[key] for key in ("frogs", "sleepers", "goal", "goal_lock") if key in case})


NEAR_THE_GOAL = [*range(10), *range(13, 20), *range(26, 32), *range(38, 43)]


def small_pond(seed, frogs, spare):
    """A pond with room for only `spare` more frogs, so that plain search can see every placement."""
    rng = Random(seed)
    home = rng.sample(range(10), min(10, frogs + seed % 2))
    free = home + rng.sample(NEAR_THE_GOAL[10 : 14 + 2 * spare], frogs + spare - len(home))
    lock = ["strict", "landing"][seed // 2 % 2]
    return Puzzle(free[-frogs:], set(range(121)) - set(free), "point", lock)
