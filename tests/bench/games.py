"""Whole games of `greedy` against OpenSpiel's random rollouts, and the searchers' nodes a second."""

import time

from engine.game import BotSpec
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.play import choose, nodes_searched, play_on, warm_up
from engine.speedfrog.match import Match
from engine.speedfrog.position import Position
from tests.bench.harness import finish, report

GAMES, ROLLOUTS, ROUNDS = 10_000, 300, 5
GREEDY = [make_bot(BotSpec("greedy"))] * 2


def greedy_turns_a_second():
    """Each game has its own seed, is refereed and has its paths recorded."""
    start, turns, began = Position.start(), 0, time.process_time()
    for seed in range(GAMES):
        match = Match(start)
        play_on(match, GREEDY, seed)
        turns += len(match.turns.lengths)
    return turns / (time.process_time() - began)


def openspiel_turns_a_second(pyspiel):
    """Its rollouts run in C++. No random game finishes, so each lasts until the game's limit on turns."""
    game = pyspiel.load_game("chinese_checkers")
    # Python reaches the rollouts only through a tree search, of which one simulation runs them all.
    search = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(ROLLOUTS, 1), 2, 1, 100, False, 1, False)
    began = time.process_time()
    root = search.mcts_search(game.new_initial_state())
    assert (root.explore_count, root.total_reward) == (1, 0), "a rollout finished early"
    return ROLLOUTS * game.get_parameters()["max_moves"] / (time.process_time() - began)


def nodes_a_second(bot):
    match = Match()
    play_on(match, GREEDY, 0)
    replay, positions = Match(), []
    for move in match.moves[:20]:
        replay.play(move)
        positions.append(replay.position)
    nodes, began = 0, time.process_time()
    for position in positions:
        choose(bot, position)
        nodes += nodes_searched()
    return nodes / (time.process_time() - began)


if __name__ == "__main__":
    searchers = [make_bot(BotSpec(name)) for name in ("untrained", "strong", "mcts")]
    warm_up([*GREEDY, *searchers])
    ours = max(greedy_turns_a_second() for _ in range(ROUNDS))
    report("Whole greedy games, best of five", ours / 1e6, unit="million turns/s")
    try:
        import pyspiel
    except ImportError:
        print("To compare with OpenSpiel: .venv/bin/python -m pip install -e '.[openspiel]'")
    else:
        theirs = max(openspiel_turns_a_second(pyspiel) for _ in range(ROUNDS))
        report("OpenSpiel's random rollouts", theirs / 1e6, unit="million turns/s")
        report("Speed against OpenSpiel", ours / theirs, at_least=1, unit="times")
    for bot in searchers:
        report(f"Search of {bot.name}", nodes_a_second(bot) / 1e6, unit="million nodes/s")
    finish()
