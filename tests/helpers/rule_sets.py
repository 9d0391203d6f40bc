"""Every rule set, and random positions under them."""

from dataclasses import replace
from itertools import product

from engine.speedfrog.position import Position
from engine.speedfrog.rules import CHOICES, Rules

_CHOSEN = ("goal", "goal_lock", "jumps", "end")
RULE_SETS = [
    Rules(clans, frogs, goal, lock, jumps, pairs, end)
    for clans, frogs, goal, lock, jumps, end, pairs in product(
        (2, 3, 4, 6), (10, 6), *(CHOICES[rule] for rule in _CHOSEN), (False, True)
    )
    if (goal == "point" or frogs == 6) and (not pairs or clans >= 4)
]
FILLED_SETS = [replace(rules, blocking="filled") for rules in RULE_SETS[::3]]


def scattered(rules, random, in_goal):
    """Each frog is in its goal with the chance `in_goal`, and else anywhere."""
    free, clans = set(range(121)), []
    for clan in range(rules.clans):
        clans.append([])
        for _ in range(rules.frogs):
            open_goal = sorted(free & rules.goal_of(clan))
            clans[-1].append(
                random.choice(open_goal if open_goal and random.random() < in_goal else sorted(free))
            )
            free.remove(clans[-1][-1])
    return Position(clans, random.randrange(rules.clans), rules)
