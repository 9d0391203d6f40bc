"""`analyse` and `review`, and the reviews that `games --review` adds up."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from pipeline.cli.options import AsJson, Config, Data, File, given, settings_from
from pipeline.cli.output import print_json, print_table, say
from pipeline.drawing.text import LETTERS, percent, plural

if TYPE_CHECKING:
    from engine.speedfrog.analysis.review import JudgedMove
    from pipeline.games.stored import StoredGame
    from pipeline.jobs.reviews import PhaseTotals

ReviewNodes = Annotated[
    int | None, Option("--nodes", metavar="N", help="Nodes for the review of a whole game. Default: 600000.")
]
SeatsOf = Callable[["StoredGame"], list[int]]

REVIEWED = 30  # of the games that fit, unless all are asked for as JSON
_SHOWN_LINE = 8  # moves
_COUNTS = ["inaccuracies", "mistakes", "blunders"]


def analyse(
    file: File,
    lines: Annotated[int | None, Option(metavar="N", help="How many moves to show. Default: 3.")] = None,
    nodes: Annotated[int | None, Option(metavar="N", help="Nodes for each move. Default: 20000.")] = None,
    json: AsJson = False,
) -> None:
    """Show the best moves of each position, with their scores, winning chances and lines."""
    from engine.speedfrog.analysis.lines import analyse
    from engine.speedfrog.notation import format_move
    from pipeline.inputs.positions import read_positions

    for number, (position, round) in enumerate(read_positions(file), start=1):
        found = analyse(position, round=round, **given(lines=lines, nodes=nodes))
        title = f"Position {number}: clan {position.to_move}"
        if json:
            print_json({"lines": [asdict(one) for one in found]})
        elif not found:
            say(f"{title} has no turn, since it is home or the game is over.")
        else:
            rows = [
                [
                    format_move(one.move),
                    f"{one.score:+.2f}",
                    percent(one.chance),
                    " ".join(format_move(move[:1] + move[-1:]) for move in one.line[1:_SHOWN_LINE]),
                ]
                for one in found
            ]
            print_table(["move", "score", "chance", "then"], rows, f"{title} to move")


def review(
    match: Annotated[str, Argument(metavar="MATCH", help="A game's match_id, or a room's id.")],
    nodes: ReviewNodes = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Judge every move of a stored game: the chance that it threw away, and a better move."""
    from engine.speedfrog.notation import format_move
    from pipeline.jobs.lookup import find_stored_game
    from pipeline.jobs.reviews import own_moves, review_stored, totals

    game = find_stored_game(settings_from(config, data=data), match)
    found = review_stored(game, nodes)
    if json:
        for move in found.moves:
            print_json(move._asdict())
        return
    rows = [
        [
            move.turn + 1,
            LETTERS[move.seat],
            format_move(move.move),
            percent(move.chance),
            percent(move.lost) if move.lost else "",
            _remark(move) + (" (given opening)" if move.book and move.verdict else ""),
        ]
        for move in found.moves
    ]
    title = f"{game.row['match_id']}: {game.row['pool']}"
    print_table(["turn", "seat", "move", "chance", "lost", ""], rows, title)
    say()
    players = [
        [
            LETTERS[seat["seat"]],
            seat["bot"],
            seat["place"],
            *_figures(totals(own_moves(found, [seat["seat"]]))),
        ]
        for seat in game.seats
    ]
    print_table(["seat", "player", "place", "moves", "chance lost", "moves lost", *_COUNTS], players)


def review_keys(game: "StoredGame", seats: list[int], nodes: int | None) -> dict[str, Any] | None:
    """What `games --review --json` says of these seats' moves. A game that has no reviews gets null."""
    from pipeline.games.registry import plugin
    from pipeline.jobs.reviews import by_phase, chance_at_start, own_moves, review_stored, worst

    if not plugin(game.row["game"]).has_reviews:
        return None
    moves = own_moves(found := review_stored(game, nodes), seats)
    phases = {phase: sums._asdict() for phase, sums in by_phase(moves).items()}
    return phases | {
        "start": chance_at_start(found, seats),
        "worst": (move := worst(moves)) and move._asdict(),
    }


def print_reviews(found: Iterable["StoredGame"], seats_of: SeatsOf, nodes: int | None) -> None:
    """Each game's worst move, and the sums by phase."""
    from engine.speedfrog.notation import format_move
    from pipeline.games.registry import plugin
    from pipeline.jobs.reviews import by_phase, chance_at_start, own_moves, review_stored, worst

    last = deque(enumerate((g for g in found if plugin(g.row["game"]).has_reviews), 1), maxlen=REVIEWED)
    if not last:
        say("There is no matching stored game that can be reviewed.")
        return
    rows, every_move = [], []
    for _, game in last:
        judged, seats = review_stored(game, nodes), seats_of(game)
        every_move += (moves := own_moves(judged, seats))
        about: list[object] = [""] * 5
        if move := worst(moves):
            about = [move.turn + 1, move.phase, format_move(move.move), percent(move.lost), _remark(move)]
        rows.append([game.row["match_id"], percent(chance_at_start(judged, seats)), *about])
    print_table(["match_id", "chance at start", "turn", "phase", "worst move", "lost", ""], rows)
    say()
    phases, count = by_phase(every_move), last[-1][0]
    games = plural(count, "game") if count <= REVIEWED else f"the last {REVIEWED} of {count:,} games"
    sums = [[phase, *_figures(figures, len(last))] for phase, figures in phases.items()]
    header = ["phase", "moves", "chance lost a game", "moves lost a game", *_COUNTS]
    print_table(header, sums, f"By phase, in {games}")
    if any(figures.lost for figures in phases.values()):
        say(f"\nMost of the chances were lost in the {max(phases, key=lambda phase: phases[phase].lost)}.")
    say("speedfrog review MATCH_ID shows every move of one game.")


def _remark(move: "JudgedMove") -> str:
    from engine.speedfrog.notation import format_move

    better = f"{format_move(move.better)} was better" if move.better else ""
    return f"{move.verdict}: {better}" if move.verdict else better


def _figures(sums: "PhaseTotals", games: int = 1) -> list[object]:
    lost = f"{sums.lost / games:.0%}", f"{sums.moves_lost / games:.1f}"
    return [sums.moves, *lost, sums.inaccuracies, sums.mistakes, sums.blunders]
