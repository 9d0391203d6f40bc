"""Whether `review` marks bad moves and spares good ones, and how long it takes. An argument is a seed."""

import random
import sys
import tempfile
from itertools import islice

from engine.api import Puzzle, Rules, bot, solve
from engine.game import Opening
from engine.rng import derive
from engine.speedfrog.analysis.analyst import Analyst
from engine.speedfrog.analysis.chances import win_chances
from engine.speedfrog.analysis.lines import RACE_NODES
from engine.speedfrog.analysis.review import REVIEW_NODES, review
from engine.speedfrog.board import distances
from engine.speedfrog.bots.play import play_on
from engine.speedfrog.bots.search.sides import is_race
from engine.speedfrog.game import Speedfrog, record_of
from tests.bench.chances import play
from tests.bench.harness import finish, measured, report
from tests.helpers.command import COMMAND

PLAYERS = 1_000  # nodes a move in the games that get a backward move
# By the number of clans: the games with a planted move, and the whole games of `strong` at its own budget.
GAMES = {2: (100, 5), 4: (40, 1)}


def planted(rules, seed):
    """Games with a random backward move at a random close position, each with that move's turn."""
    for number in range(10**6):
        chance = random.Random(derive(seed, "planted", number))
        close = [
            match
            for match, forecast in play(rules, PLAYERS, seed, number)[0]
            if 0.6 <= rules.sides * win_chances(match, forecast)[match.to_move] <= 1.4
        ]
        if not close:
            continue
        match = chance.choice(close)
        steps, turn = distances(rules.goal_of(match.to_move)), len(match.moves)
        if backward := [move for move in match.position.moves() if steps[move[-1]] > steps[move[0]]]:
            match.play(chance.choice(backward))
            seconds = play_on(match, [bot("strong", nodes=PLAYERS // 10)] * rules.clans, number)
            yield record_of(match, Opening(match.first.to_move, ""), {}, seconds), turn


def marks_planted_moves(rules, games, seed):
    """It gets a quarter of its usual nodes, to save time."""
    found = planted(rules, seed)
    judged = [review(rules, one, REVIEW_NODES // 4).moves[turn] for one, turn in islice(found, games)]
    share = 100 * sum(bool(move.verdict) for move in judged) / games
    report(f"{rules.clans} clans: marked, of {games} planted backward moves", share, at_least=90, unit="%")
    return judged


def spares_strong(rules, games, seed):
    game, players = Speedfrog(rules), [bot("strong")] * rules.clans
    records = (game.play(game.opening(derive(seed), n), players, derive(seed, n)) for n in range(games))
    own = [move for record in records for move in review(rules, record).moves if not move.book]
    share = 100 * sum(move.verdict in ("mistake", "blunder") for move in own) / len(own)
    report(
        f"{rules.clans} clans: mistakes or worse, of {len(own)} moves of strong", share, at_most=3, unit="%"
    )
    return own


def races_against_proofs(games, seed):
    """Each game's first race that counts as solved, for clan 1, whose goal is that of the puzzles."""
    right = []
    for number in range(games):
        for match, forecast in play(Rules(), PLAYERS, seed, number)[0]:
            if forecast.solved and is_race(match.state):
                needs = Analyst(1, RACE_NODES).look(match).needs[1]
                right.append(needs == solve(Puzzle(match.position.clans[1])).par)
                break
    what = f"ways home that are as short as the solver's, of {len(right)}"
    report(what, 100 * sum(right) / len(right), at_least=99, unit="%")


def time_the_command():
    """An ordinary game, and one that lasts all 160 rounds."""
    with tempfile.TemporaryDirectory() as data:
        for name in "level9", "random":
            bots = "--bot", name, "--openings", 1, "--seed", "review"
            measured([*COMMAND, "tournament", "--name", name, *bots, "--ray", "off", "--data", data])
            command = [*COMMAND, "review", f"{name}-0", "--json", "--data", data]
            run = min((measured(command) for _ in range(2)), key=lambda run: run.seconds)
            turns = len(run.stdout.splitlines())
            report(
                f"review of {turns} turns with two clans, start-up included", run.seconds, at_most=5, unit="s"
            )


if __name__ == "__main__":
    seed = sys.argv[1] if sys.argv[1:] else "review"
    for clans, (with_planted, of_strong) in GAMES.items():
        marks_planted_moves(Rules(clans), with_planted, seed)
        spares_strong(Rules(clans), of_strong, seed)
    races_against_proofs(20, seed)
    time_the_command()
    finish()
