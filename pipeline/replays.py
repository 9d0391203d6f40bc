"""Stored games, laid out turn by turn for the terminal and the report."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from engine.speedfrog.notation import Move
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from engine.speedfrog.scoring import UNDO_COST
from engine.sudoku.grid import Grid
from engine.sudoku.solver import solve
from pipeline.games import speedfrog_rules
from pipeline.store.store import Row

END_REASONS = {
    "finished": "the places are decided",
    "first_winner": "the first winner is home",
    "round_limit": "round 160 is over, so remaining distance decides",
    "no_moves": "nobody can move",
    "forfeit": "a bot failed and forfeits",
    "solved": "the grid is solved",
    "stalled": "ten rounds passed without a right stone",
}


class PondTurn(NamedTuple):
    round: int
    seat: int
    move: Move
    after: Position


class Stone(NamedTuple):
    seat: int
    cell: int
    symbol: int
    right: bool

    def told(self, grid: Grid) -> str:
        return f"{self.symbol} in {grid.where(self.cell)}{'' if self.right else ' (wrong)'}"


class GridTurn(NamedTuple):
    round: int
    seat: int
    stones: list[Stone]  # the player's own, and then the others' tries at the wrong ones
    after: Grid


def rules_of(game: Row) -> Rules:
    return speedfrog_rules(json.loads(game["rules"]))


def pond_turns(game: Row) -> list[PondTurn]:
    """A Speedfrog game. It is only laid out here: `audit` is what referees it."""
    rules, seat, round = rules_of(game), game["starter"], 1
    clans = [set(rules.home_of(clan)) for clan in range(rules.clans)]
    turns = []
    for move in game["moves"]:
        if move:
            clans[seat].remove(move[0])
            clans[seat].add(move[-1])
        turns.append(PondTurn(round, seat, tuple(move), Position(clans, seat, rules)))
        for _ in clans:
            seat = (seat + 1) % rules.clans
            round += seat == game["starter"]
            if not clans[seat] <= rules.goal_of(seat):
                break
    return turns


def grid_turns(game: Row, seats: Sequence[Row]) -> list[GridTurn]:
    """A Sudoku contest."""
    grid = Grid.parse(game["setup"])
    solution = solve(grid).solution or grid
    turns = []
    for number, tried in enumerate(game["moves"]):
        stones = [
            Stone(seat, cell, symbol, solution.cells[cell] == symbol)
            for seat, cell, symbol in zip(tried[::3], tried[1::3], tried[2::3], strict=True)
        ]
        for stone in stones:
            grid = grid.with_stone(stone.cell, stone.symbol) if stone.right else grid
        turns.append(
            GridTurn(number // len(seats) + 1, (game["starter"] + number) % len(seats), stones, grid)
        )
    return turns


def final_points(game: Row, seat: Row) -> int:
    """In a solo game, the player's are those after the undos."""
    return game["points"] if seat["seat"] == game.get("seat") else seat["points"]


def remarks(game: Row, seat: Row) -> str:
    """What explains a seat's result, if anything does."""
    notes = []
    if seat["fault"]:
        notes.append(f"{seat['fault'].replace('_', ' ')} on turn {seat['fault_turn'] + 1}")
    if seat["blocked"]:
        notes.append("goal blocked")
    if seat["seat"] == game.get("seat") and game["undos"]:
        notes.append(f"{seat['points']} points less {UNDO_COST * game['undos']} for undos")
    return ", ".join(notes)
