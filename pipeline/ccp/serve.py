"""A built-in bot behind the protocol, for other referees."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from engine.errors import BadInput
from engine.game import Budget
from engine.rng import derive
from engine.speedfrog.analysis.info import last_search
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose, warm_up
from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import MAX_ROUNDS, Rules
from pipeline.ccp import protocol
from pipeline.ccp.own_moves import OwnMoves
from pipeline.inputs.bots import BotEntry
from pipeline.inputs.models import validate


def serve(entry: BotEntry, lines: Iterable[str], seed: str = "") -> Iterator[str]:
    """The answers to a referee's lines. A budget in the bot's own name beats the one after `go`."""
    own = make_bot(entry.spec)
    options: dict[str, Any] = {}
    position: Position | None = Position.start()
    history: list[Move] = []
    ply, own_moves = 0, OwnMoves()
    for line in lines:
        verb, pairs = (line.split() or [""])[0], protocol.parse_pairs(line)
        try:
            if verb == "quit":
                return
            if verb == "ccp":
                yield from (f"id name speedfrog {own.identity}", "ccpok")
            elif verb == "isready":
                warm_up([own])
                quick = replace(own, budget=Budget(nodes=100)) if own.budget else own
                for start in map(Position.start, (Rules(2), Rules(3))):  # so that a timed move loads nothing
                    last_search(quick, start, 1, choose(quick, start))
                yield "readyok"
            elif verb == "setoption" and pairs.get("name", "").lower() in protocol.RULES:
                options[pairs["name"].lower()] = pairs.get("value", "").lower()
            elif verb == "position":
                position = None
                position, ply, history = protocol.parse_position(line, validate(Rules, options))
            elif verb == "go":
                if position is None:
                    raise BadInput("there is no position to move in")
                bot = make_bot(entry.under(protocol.parse_go(line, position.to_move)))
                round = min(ply // position.rules.clans + 1, MAX_ROUNDS)
                move = choose(
                    bot, position, derive(seed, "serve", ply), round, history or own_moves.before(position)
                )
                own_moves.add(position, move)
                if info := last_search(bot, position, round, move):
                    yield protocol.info_line(*info)
                yield protocol.bestmove_line(move)
        except BadInput as error:
            yield f"info string {error}"
            if verb == "go":  # the referee is waiting
                yield protocol.bestmove_line(())
