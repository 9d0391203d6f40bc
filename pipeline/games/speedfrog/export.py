"""The puzzle and the board as a game site gets them."""

from engine.speedfrog.board import COORDINATES, DIRECTIONS, PADS, POINTS, TIPS, beyond, centre
from engine.speedfrog.puzzle.generate.titles import translated
from pipeline.games.plugin import EXPORT_FORMAT, Json
from pipeline.games.speedfrog.daily import challenge_of
from pipeline.store.store import Row


def board() -> Json:
    pads = [
        {
            "pad": pad,
            "q": COORDINATES[pad][0],
            "r": COORDINATES[pad][1],
            "x": centre(pad)[0],
            "y": round(centre(pad)[1], 6),
            "neighbours": [beyond(pad, direction) for direction in range(len(DIRECTIONS))],
        }
        for pad in PADS
    ]
    points, tips = ([sorted(pads) for pads in sets] for sets in (POINTS, TIPS))
    return {"format": EXPORT_FORMAT, "pads": pads, "points": points, "tips": tips}


def puzzle_keys(row: Row, solutions: bool) -> Json:
    puzzle = challenge_of(row).puzzle
    keys = ["id", "frogs", "sleepers", "goal", "par", "computer_moves"]
    keys += ["solution", "computer_solution"] * solutions
    optional = "track", "title", "family", "difficulty", "win_rate", "themes"
    keys += [key for key in optional if row.get(key) is not None]
    titles = {"titles": translated(row["title"])} if "title" in keys else {}
    rules = {"goal_lock": puzzle.goal_lock, "goal_pads": sorted(puzzle.goal_pads)}
    return {key: row[key] for key in keys} | titles | rules
