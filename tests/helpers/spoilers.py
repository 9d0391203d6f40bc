"""Rivals that try to win by keeping the other clan from finishing. Each is a guest of a two-clan game."""

from engine.api import bot, choose
from engine.speedfrog.board import distances, rotated

# The pads that a spoiler at the top keeps its frogs on.
KEPT = {"tip frog": [0], "front frog": [7], "front row": [6, 7, 8, 9], "seven frogs": range(7)}
REPEATER = "repeats until round 70"
SPOILERS = [*KEPT, REPEATER]


class Spoiler:
    cpu_seconds = 0.0

    def __init__(self, kind, nodes=None):
        """With `nodes`, it plays `strong`'s move whenever that suits its plan."""
        self.kind, self.last = kind, None
        self.player = bot("strong", nodes=nodes) if nodes else bot("greedy")

    def choose(self, position, ply):
        point, moves = position.rules.point_of(position.to_move), position.moves()
        kept = {rotated(pad, point) for pad in KEPT.get(self.kind, ())}
        steps = distances(frozenset([rotated(120, point)]))
        move = choose(self.player, position, ply, ply // 2 + 1)
        if self.kind == REPEATER and ply < 2 * 69:
            move = next((m for m in moves if (m[-1], m[0]) == self.last), move)
        elif move and move[0] in kept:
            move = min(moves, key=lambda m: (m[0] in kept, steps[m[-1]] - steps[m[0]], -steps[m[0]]))
        self.last = move and (move[0], move[-1])
        return move
