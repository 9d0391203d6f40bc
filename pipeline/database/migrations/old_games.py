"""The solo games and contests of format 1, as format 2's rows of `rooms`, `seats` and `events`."""

from typing import Any

from engine.game import Opening, Turns

Json = dict[str, Any]
Rows = dict[str, list[Json]]  # by table

_DAY = 86_400_000


def room_of_game(game: Any, now: int) -> Rows:
    """Format 1 only counted the undos, so each becomes an event that takes back nothing."""
    from engine.speedfrog.rules import Rules
    from engine.speedfrog.solo import draw_starter

    state = game.state
    seat, starter = state["bots"].index(None), draw_starter(rules := Rules(**state["rules"]), state["seed"])
    movers, to_move = _turn_order(rules, starter, state["moves"])
    events = [
        {"type": "joined", "seat": seat},
        {"type": "started", "bots": state["bots"], "identities": state["identities"]},
        *({"type": "moved", "seat": s, "move": move} for s, move in zip(movers, state["moves"], strict=True)),
        *[{"type": "undone", "turns": 0}] * state["undos"],
        *[{"type": "hinted"}] * game.hints,
    ]
    if outcome := state["outcome"]:
        outcome["fast_win"] = outcome["fast_win"] and outcome["remaining"][seat] == 0
        events.append({"type": "ended", "outcome": outcome})
    settings = {"kind": "solo", "game": "speedfrog", "rules": state["rules"], "seed": state["seed"]}
    settings |= {"opening": [starter, ""], "bots": state["bots"]}
    summary = {"to_move": to_move, "turn": len(movers), "round": state["round"], "outcome": outcome}
    summary |= {"undos": state["undos"], "hints": game.hints}
    columns = {"ended": game.ended, "date": game.date, "copied": game.copied, "since": None}
    columns["expires"] = None if outcome else max(now, game.begun) + 90 * _DAY
    seats = [{"room": game.id, "seat": seat, "player": game.player, "away": False}]
    return _rows(game, settings, summary, events, columns) | {"seats": seats}


def room_of_contest(contest: Any, now: int) -> Rows:
    """Format 1 kept only the people's stones. The bots' stones follow from the seed."""
    from engine.rng import Rng, derive
    from engine.sudoku.bots import MODELS, Simulated
    from engine.sudoku.referee import ContestTable, decide

    state, sent = contest.state, list(contest.state["turns"])
    bots = [seat["bot"] for seat in state["players"]]
    models = {seat: MODELS[name][0] for seat, name in enumerate(bots) if name}
    players = {seat: Simulated(model, Rng(derive(state["seed"], seat))) for seat, model in models.items()}
    identities = [models[seat].identity if name else "person" for seat, name in enumerate(bots)]
    table = ContestTable(Opening(*state["opening"]), len(bots))
    events: list[Json] = [{"type": "started", "bots": bots, "identities": identities}]
    while not table.end_reason and ((seat := table.to_move) in players or sent):
        if seat in players:
            kind, stones = "moved", decide(players[seat], table.grid, table.wrong_stone)
        else:
            stones = [(cell, symbol) for cell, symbol in sent.pop(0)]
            kind = "timed_out" if state["time_up"] and not sent else "moved"
        table.play(stones)
        events.append({"type": kind, "seat": seat, "move": stones})
    summary: Json = {
        "to_move": table.to_move,
        "turn": len(events) - 1,
        "round": table.rounds,
        "outcome": None,
    }
    if table.end_reason:
        summary["outcome"] = {"end_reason": table.end_reason, "places": table.places, "points": table.points}
        events.append({"type": "ended", "outcome": summary["outcome"]})
    settings = {"kind": "one_screen", "game": "sudoku", "seed": state["seed"], "opening": state["opening"]}
    settings |= {"rules": {"players": len(bots), "level": state["level"]}, "bots": bots, "thinking_time": 60}
    settings |= {"pause": state["pause"] // 1000, "names": [seat["name"] for seat in state["players"]]}
    since = None if table.end_reason else state["since"] + state["pause"]
    columns = {"since": since, "expires": max(now, contest.begun) + _DAY}
    return _rows(contest, settings, summary | {"undos": 0, "hints": 0}, events, columns) | {"seats": []}


def _turn_order(rules: Any, starter: int, moves: list[list[int]]) -> tuple[list[int], int]:
    """Who made each move, and who is next. Two clans simply alternate, which spares most games a replay."""
    if rules.clans == 2:
        return [(starter + turn) % 2 for turn in range(len(moves))], (starter + len(moves)) % 2
    from engine.speedfrog.position import Position
    from engine.speedfrog.replay import replay

    movers: list[int] = []
    first = Position.start(rules, starter)
    match, _ = replay(first, Turns.of(moves), {}, lambda turn: movers.append(turn.seat))
    return movers, match.to_move


def _rows(old: Any, settings: Json, summary: Json, events: list[Json], columns: Json) -> Rows:
    over = summary["outcome"] is not None
    summary |= {
        "seats": [{"bot": bot, "open": False, "away": False} for bot in settings["bots"]],
        "host": None,
    }
    room = {
        "id": old.id,
        "kind": settings["kind"],
        "owner": old.player,
        "public": False,
        "settings": settings,
    }
    room |= {"created": old.begun, "version": len(events), "state": "over" if over else "playing"}
    return {
        "rooms": [room | columns | {"summary": (summary | {"to_move": None}) if over else summary}],
        "events": [{"room": old.id, "version": len(events), "events": events}],
    }
