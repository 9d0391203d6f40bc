"""Tries a bot against the protocol step by step, so that its author sees the first thing that is wrong."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.game import BotSpec, Budget, Fault
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose
from engine.speedfrog.match import Match
from engine.speedfrog.position import Position
from pipeline.ccp.outside import OutsideBot
from pipeline.ccp.player import OutsidePlayer
from pipeline.ccp.protocol import parse_declared, parse_name

_NODES, _MOVETIME = Budget(nodes=1_000), Budget(movetime=200)


class CheckStep(NamedTuple):
    step: str
    passed: bool
    detail: str


def check_bot(bot: OutsideBot) -> Iterator[CheckStep]:
    """Each step gets a new process. The first that fails is the last."""
    steps: list[tuple[str, Budget, Callable[[OutsidePlayer, OutsideBot], str]]] = [
        ("starts, and answers ccp and isready", _NODES, _greets),
        ("moves from every seat under go nodes", _NODES, _moves_from_each_seat),
        ("moves in time under go movetime", _MOVETIME, _moves_from_each_seat),
        ("ignores a line that it does not know", _NODES, _ignores_unknown_lines),
        ("plays a whole game of legal moves", _NODES, _plays_a_game),
        ("exits on quit", _NODES, _quits),
    ]
    knows_nodes = True
    for name, budget, step in steps:
        result = _try(name, step, replace(bot, budget=budget if knows_nodes else _MOVETIME))
        if not result.passed and step is _moves_from_each_seat and budget is _NODES:
            knows_nodes = not _try(name, step, replace(bot, budget=_MOVETIME)).passed
            if not knows_nodes:  # the protocol does not require it
                cause = result.detail.partition("\n")[0]
                result = CheckStep(name, True, f"skipped: the bot needs --movetime ({cause})")
        yield result
        if not result.passed:
            return


def _try(name: str, step: Callable[[OutsidePlayer, OutsideBot], str], bot: OutsideBot) -> CheckStep:
    with OutsidePlayer(bot) as player:
        try:
            return CheckStep(name, True, step(player, bot))
        except Fault as fault:
            return CheckStep(name, False, player.conduct.fault_detail or player.explained(fault))


def _greets(player: OutsidePlayer, _: OutsideBot) -> str:
    greeting = player.greet()
    options = ", ".join(option.name for option in parse_declared(greeting))
    return parse_name(greeting) + (f" (options: {options})" if options else "")


def _moves_from_each_seat(player: OutsidePlayer, bot: OutsideBot) -> str:
    for clan in range(bot.rules.clans):
        _move(player, Match(Position.start(bot.rules, clan)))
    return ""


def _ignores_unknown_lines(player: OutsidePlayer, bot: OutsideBot) -> str:
    player.greet("ribbit 1 2 3", "setoption name ribbit value 1")
    _move(player, Match(Position.start(bot.rules)))
    return ""


def _plays_a_game(player: OutsidePlayer, bot: OutsideBot) -> str:
    match, rival = Match(Position.start(bot.rules)), make_bot(BotSpec("greedy"))
    while not match.over:
        if match.to_move == 0:
            _move(player, match)
        else:
            match.play(choose(rival, match.position, match.round))
    assert match.outcome
    return f"it took place {match.outcome.places[0]} against greedy"


def _quits(player: OutsidePlayer, _: OutsideBot) -> str:
    player.greet()
    if not player.leave(patience=5):
        raise Fault("timeout", "it still ran 5 s after it was told to quit")
    return ""


def _move(player: OutsidePlayer, match: Match) -> None:
    move = player.choose(match.position, len(match.moves))
    if move is None:
        raise Fault("timeout", "its answer came after the movetime, which counts as a pass")
    match.play(move)
