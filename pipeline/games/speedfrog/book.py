"""A line of an opening book: moves from the start position."""

import re

from engine.errors import BadInput
from engine.game import Opening
from engine.speedfrog.match import Match
from engine.speedfrog.notation import format_move, parse_move, split_moves
from engine.speedfrog.position import Position
from engine.speedfrog.rules import MAX_ROUNDS, Rules
from pipeline.inputs.text import located

# What a line may hold beside its moves, if it was copied from a log or from a game's text.
_TRIMMINGS = re.compile(r"^(?:position\s+)?startpos(?:\s+moves)?|\b[0-9]{1,3}\.+|\{[^{}]*\}|\s\*$")


def parse_opening(text: str, rules: Rules) -> Opening:
    """The clan whose frog moves first is the starter."""
    if len(words := split_moves(_TRIMMINGS.sub(" ", text))) >= MAX_ROUNDS * rules.clans:
        raise BadInput("has more moves than a game")
    if text.startswith(("{", "[")) and not words:
        raise BadInput("an opening is a line of moves from the start position, such as 6-14 111-102")
    moves = [parse_move(word) for word in words]
    if not all(moves):
        raise BadInput("an opening has no passes")
    starter = next((clan for clan in range(rules.clans) if moves and moves[0][0] in rules.home_of(clan)), 0)
    match = Match(Position.start(rules, starter))
    for number, move in enumerate(moves, start=1):
        with located(f"move {number}, {format_move(move)}"):
            match.play(move)
    if match.over:
        raise BadInput("the game is over after this opening")
    return Opening(starter, " ".join(format_move((move[0], move[-1])) for move in moves))
