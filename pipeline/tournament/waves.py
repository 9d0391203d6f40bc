"""Playing a ladder: plan a wave, play it, learn from it, and again.

A wave follows from what the pool knew when the tournament began, which its row keeps, and from its own
earlier games. So a resumed run plans the same waves, and plays only the games that are missing.
"""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa

from pipeline.rating.ladder import Aim, Belief, Ladder
from pipeline.rating.pools import Pool
from pipeline.rating.results import Floats
from pipeline.runtime.executor import Executor
from pipeline.runtime.progress import progress
from pipeline.store.store import Writer
from pipeline.tournament.batches import TARGET_SECONDS
from pipeline.tournament.costs import TYPICAL_MOVES, cost_of
from pipeline.tournament.plan import Plan
from pipeline.tournament.resume import stored_seats
from pipeline.tournament.run import Tally, Task, accept, recorder_of, watched
from pipeline.tournament.schedule import Seating
from pipeline.tournament.watch import Watch

_COLUMNS = ["number", "seat", "bot", "place", "own_moves"]

log = logging.getLogger(__name__)


def play_ladder(
    writer: Writer, executor: Executor, plan: Plan, aim: Aim, day: date, pool: Callable[[], Pool | None]
) -> Tally:
    """`plan` is `introduced`, `resumed` and claimed. `pool` gives the games so far, if they are needed."""
    sides, played = plan.game.sides, 0
    stored = stored_seats(writer, plan.name, _COLUMNS).select(_COLUMNS)
    numbers = stored["number"].to_numpy()
    with (
        recorder_of(writer, plan, day) as recorder,
        Watch(plan, executor) as watch,
        progress(f"{plan.name}, nominal seconds", round(aim.budget)) as advance,
    ):
        if not recorder.begun:
            recorder.row["belief"] = json.dumps(_belief(plan, pool()).listed())
        game_costs, move_costs = _costs(plan)
        ladder = Ladder(
            Belief.unlisted(json.loads(recorder.row["belief"])), move_costs, game_costs, sides, aim
        )
        first = 0  # the wave's first game
        while wave := ladder.next_wave(TYPICAL_MOVES * plan.game.seats // sides):
            end, spent = first + len(wave) * sides, ladder.spent
            seats = [stored.filter((numbers >= first) & (numbers < end))]
            missing = np.arange(end) >= first
            missing[seats[0]["number"].to_numpy()] = False
            if todo := np.flatnonzero(missing).tolist():
                if not played:
                    plan.warm_up()
                costs = ladder.side_costs(TYPICAL_MOVES)
                tasks = _tasks(plan, dict(enumerate(wave, start=first // sides)), todo, costs)
                for batch in watched(executor, tasks, watch, recorder):
                    recorder.add(fresh := accept(batch.rows, missing), busy_for=batch.seconds)
                    seats.append(fresh.seats.select(_COLUMNS))
            _record(ladder, plan, pa.concat_tables(seats))
            advance(round(ladder.spent) - round(spent))
            first, played = end, played + len(todo)
    if played and ladder.spent > 1.2 * aim.budget:
        log.warning(
            "The ladder went over its budget and took %.3g nominal seconds, because each new bot must play "
            "at least once.",
            ladder.spent,
        )
    return Tally(plan.game.pool, played, len(stored) // plan.game.seats + played)


def _costs(plan: Plan) -> tuple[Floats, Floats]:
    """Of each bot as a side: for a game, and for a move."""
    game, move = np.array([cost_of(bot) for bot in plan.bots]).T
    return game * (plan.game.seats // plan.game.sides), move


def _belief(plan: Plan, pool: Pool | None) -> Belief:
    """What the pool's games tell of the plan's bots, also by way of others."""
    duels = pool.duels if pool else {}
    own = [bot.identity for bot in plan.bots]
    others = sorted({bot for bot, _ in duels}.difference(own))
    number = {identity: n for n, identity in enumerate(own + others)}
    points = np.zeros((len(number), len(number)))
    for (a, b), duel in duels.items():
        points[number[a], number[b]] = duel.score * duel.meetings
    game_costs, move_costs = _costs(plan)
    costs = game_costs + TYPICAL_MOVES * move_costs
    guess = Belief.guessed(np.append(costs, [np.median(costs)] * len(others)))
    return guess.after(points, plan.game.sides).of_first(len(own))


def _tasks(plan: Plan, tables: dict[int, Seating], numbers: Sequence[int], costs: Floats) -> Iterator[Task]:
    """The longest games first, so that all workers finish the wave together."""
    sides = plan.game.sides
    seconds = {opening: float(costs[list(table)].sum()) for opening, table in tables.items()}
    target = min(TARGET_SECONDS, sides * sum(seconds.values()) / 8)
    batches: list[list[int]] = []
    room = 0.0
    for number in sorted(numbers, key=lambda number: -seconds[number // sides]):
        if room <= 0:
            batches, room = [*batches, []], target
        batches[-1].append(number)
        room -= seconds[number // sides]
    for batch in batches:
        own = {number // sides: tables[number // sides] for number in batch}
        yield replace(plan, schedule=replace(plan.schedule, tables=own)), sorted(batch)


def _record(ladder: Ladder, plan: Plan, seats: pa.Table) -> None:
    seats = seats.sort_by([("number", "ascending"), ("seat", "ascending")])
    shape = -1, plan.game.seats // plan.game.sides, plan.game.sides  # game, partner, side
    bots = np.array([plan.names.index(name) for name in seats["bot"].to_pylist()]).reshape(shape)
    places, moves = (seats[column].to_numpy().reshape(shape) for column in ("place", "own_moves"))
    ladder.record(bots[:, 0], places[:, 0], moves.sum(axis=1))
