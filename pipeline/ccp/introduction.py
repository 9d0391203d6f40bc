"""Before the first game: can an outside bot start, does it take its options and budget, and who is it?"""

import hashlib
import logging
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice

from engine.errors import BadInput, unknown
from engine.game import Budget, Fault
from engine.rng import Rng
from engine.speedfrog.board import distances
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from pipeline.ccp import protocol, sources
from pipeline.ccp.outside import OutsideBot
from pipeline.ccp.player import OutsidePlayer
from pipeline.inputs.time_control import TimeControl

_POSITIONS, _ROUNDS_APART = 12, 3
_ANSWERING = 2.0  # seconds for all positions but the first
_MOVETIME, _CLOCK = Budget(movetime=200), TimeControl(2, 0.1)

log = logging.getLogger(__name__)


def introduce(bot: OutsideBot) -> OutsideBot:
    """Start it once. Returns it with its version, or raises `BadInput`."""
    with OutsidePlayer(_on_trial(replace(bot, options=()))) as player:
        try:
            greeting = player.greet()
            bot = replace(bot, declared=protocol.parse_declared(greeting)).using({})
        except Fault as fault:
            raise BadInput(f"the bot {bot.name!r} cannot start: {player.explained(fault)}") from None
        _set_options(bot, player)
        if bot.options and not bot.declared:
            log.warning("The bot %r declares no options, so a misspelt one would go unnoticed.", bot.name)
        answers: list[str] = []
        try:
            answers += [] if bot.budget.movetime else _answers(bot, player)
        except Fault as fault:
            # A crash may be chance, so we try again. After a timeout, that would take too long.
            always = fault.kind == "timeout" or not _moves(_on_trial(bot))
            if always and _moves(replace(bot, budget=_MOVETIME, control=None)):
                raise BadInput(
                    f"the bot {bot.name!r} moves under go movetime, but not under "
                    f"{'a clock' if bot.control else 'go nodes'}. Give --movetime MS, or give "
                    f"this bot its own time with {bot.name}:movetime=MS=ccp:COMMAND. "
                    f"What happened: {player.explained(fault)}"
                ) from None
    files = [*sources.own_files(bot.command), *(loaded := sources.loaded_files(bot.command))]
    version = _version(bot.command, greeting)
    if loaded:
        version += "+" + _short("".join(map(sources.digest, loaded)).encode())
    watched = tuple((file, sources.digest(file)) for file in files)
    return replace(bot, version=version, answers=tuple(answers), host=socket.gethostname(), files=watched)


def try_options(bot: OutsideBot) -> None:
    """Raises `BadInput` unless a bot that has been introduced takes its options."""
    with OutsidePlayer(replace(bot, options=())) as player, suppress(Fault):
        player.greet()
        _set_options(bot, player)


def answers_otherwise(bot: OutsideBot, before: Sequence[str]) -> bool:
    """Whether the bot has changed since it gave those answers. A random bot never counts as changed."""
    if all(was == now for was, now in zip(before, bot.answers, strict=False)):
        return False
    again = introduce(bot).answers
    return all(first == second for first, second in zip(bot.answers, again, strict=False))


def _on_trial(bot: OutsideBot) -> OutsideBot:
    """A long clock would make a long wait for a bot that knows no clocks."""
    return replace(bot, control=bot.control and _CLOCK._replace(moves=bot.control.moves))


def _moves(bot: OutsideBot) -> bool:
    with OutsidePlayer(bot) as player, suppress(Fault):
        return player.choose(*_positions(bot.rules)[0]) is not None
    return False


def _set_options(bot: OutsideBot, player: OutsidePlayer) -> None:
    """Set the options. They must fit those that the bot declares, and it must not answer `error`."""
    if not bot.options:
        return
    declared = {option.name.lower(): option for option in bot.declared}
    for key, value in bot.options if declared else ():
        if key.lower() not in declared:
            raise unknown(f"option of {bot.name}", key, [option.name for option in bot.declared])
        if wanted := declared[key.lower()].refusal(value):
            raise BadInput(f"the option {key} of {bot.name} must be {wanted}, not {value[:40]!r}")
    refused = f"the bot {bot.name!r} refuses {', '.join(map('='.join, bot.options))}"
    try:
        player.tell(*protocol.option_lines(Rules(), bot.options))
    except Fault as fault:
        raise BadInput(f"{refused}: {player.explained(fault)}") from None
    if player.complaints:
        raise BadInput(f"{refused}: {'; '.join(player.complaints)}")


def _answers(bot: OutsideBot, player: OutsidePlayer) -> Iterator[str]:
    """Its moves in fixed positions, with its `info`. Only a fault in the first position is raised."""
    deadline = None
    for position, ply in _positions(bot.rules):
        try:
            move = player.choose(position, ply, deadline and deadline - time.monotonic())
        except Fault:
            if deadline is None:
                raise
            return
        if bot.timed:  # its answers do not repeat
            return
        info = [info for info in player.conduct.info or () if info.turn == ply]
        yield _short(repr((move, info)).encode())
        deadline = deadline or time.monotonic() + _ANSWERING


@cache
def _positions(rules: Rules) -> list[tuple[Position, int]]:
    """From one game of careless forward moves. Stored answers refer to these, so they must never change."""

    def game() -> Iterator[tuple[Position, int]]:
        position, rng = Position.start(rules), Rng(0)
        for ply in range(_POSITIONS * (_ROUNDS_APART * rules.clans + 1)):
            clan, clans = position.to_move, [set(pads) for pads in position.clans]
            steps = distances(rules.goal_of(clan))
            moves = sorted((steps[move[-1]] - steps[move[0]], move[0], move[-1]) for move in position.moves())
            if moves:
                yield position, ply
                clans[clan] ^= set(moves[rng.below(min(len(moves), 4))][1:])
            position = Position(clans, (clan + 1) % rules.clans, rules)

    return list(islice(game(), 0, None, _ROUNDS_APART * rules.clans + 1))


def _version(command: Sequence[str], greeting: Sequence[str]) -> str:
    digest = hashlib.blake2b(protocol.parse_name(greeting).encode(), digest_size=4)
    for place, word in enumerate(command):
        # A program or script counts by its contents: rebuilt, it starts anew, and moved, it does not.
        file = sources.file_of(command, place)
        digest.update(file.read_bytes() if file else word.encode(errors="surrogatepass"))
    return digest.hexdigest()


def _short(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=3).hexdigest()
