"""Puzzles for tests."""

from hypothesis import strategies as st

from engine.speedfrog.puzzle.puzzle import Puzzle

RULES = st.fixed_dictionaries(
    {"goal": st.sampled_from(["point", "tip"]), "goal_lock": st.sampled_from(["strict", "landing"])}
)


def puzzle_of(case):
    return Puzzle(**{key: case[key] for key in ("frogs", "sleepers", "goal", "goal_lock") if key in case})
