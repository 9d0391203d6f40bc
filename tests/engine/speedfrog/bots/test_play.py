import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random
from time import monotonic_ns

import pytest

from engine.errors import BadInput
from engine.game import BotSpec, Budget
from engine.speedfrog.bots import searcher
from engine.speedfrog.bots.levels import BOTS, make_bot
from engine.speedfrog.bots.nnue.network_file import SHIPPED
from engine.speedfrog.bots.play import choose, nodes_searched, play_on
from engine.speedfrog.bots.search.context import UNLIMITED
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.match import Match
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from tests.helpers import oracle
from tests.helpers.command import ROOT
from tests.helpers.rule_sets import FILLED_SETS, RULE_SETS, scattered

GREEDY = make_bot(BotSpec("greedy"))
CLASSIC = [name for name in BOTS if not name.startswith("level")]


def bot(name, nodes=None):
    return make_bot(BotSpec(name, Budget(nodes=nodes)))


def played(bots, rules=None, seed=0):
    """A clan without a bot never moves."""
    match = Match(Position.start(rules or Rules(len(bots))))
    while play_on(match, bots, seed) and not match.over:
        match.time_out()
    return match


def test_identities_hold_what_changes_play():
    assert bot("greedy", 5) == GREEDY and GREEDY.identity == "greedy@1"
    assert bot("medium", 5).identity == "medium@2:nodes=5"
    assert "weights=" in bot("strong").identity and "weights=" not in bot("untrained").identity
    assert pickle.loads(pickle.dumps(bot("strong"))).identity == bot("strong").identity
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 3_000_000


@pytest.mark.parametrize(
    "spec", [BotSpec("storng"), BotSpec("strong", options={"node": "5"}), BotSpec("easy", Budget(nodes=0))]
)
def test_bad_bots_are_refused(spec):
    with pytest.raises(BadInput):
        make_bot(spec)


def test_naming_bots_loads_no_compiler():
    code = "import sys, engine.speedfrog.bots.levels; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("name", ["mcts", "strong"])
def test_after_warming_up_no_game_waits_for_machine_code(name):
    code = f"""
import gc
from numba.core.dispatcher import Dispatcher
from engine.speedfrog.bots.play import warm_up
from {__name__} import GREEDY, bot, played

def loaded():
    kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    return {{(kernel.__name__, signature) for kernel in kernels for signature in kernel.signatures}}

warm_up([bot({name!r}), GREEDY])
ready = loaded()
for rivals in 1, 3:
    played([bot({name!r}, 200), *[GREEDY] * rivals])
assert ready and loaded() == ready, [name for name, _ in loaded() - ready]
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", [*CLASSIC, "level1"])
def test_every_bot_moves_legally_in_any_position(name):
    random = Random(name)
    for rules in RULE_SETS + FILLED_SETS:
        position = scattered(rules, random, random.choice([0, 0.5, 0.95]))
        if random.random() < 0.3:
            position = Position([c[: random.randrange(7)] for c in position.clans], position.to_move, rules)
        game = oracle.Game(rules, position.to_move, position.clans)
        move = choose(bot(name, random.choice([1, 40, 300])), position, 0, random.choice([1, 1, 100, 160]))
        if Match(position).has_finished(position.to_move) or not game.moves():
            assert move == ()
        else:
            assert len(move) - 1 == max(1, game.moves()[move[0], move[-1]])


@pytest.mark.parametrize("name", BOTS)
def test_a_clan_that_is_walled_in_passes(name):
    assert choose(bot(name, 50), Position([[0], [1, 2, 3, 5, 60]])) == ()


def test_greedy_gains_the_most_with_its_hindmost_frog():
    random = Random(1)
    for rules in RULE_SETS * 4:
        position = scattered(rules, random, random.choice([0, 0.7]))
        game, goal = oracle.Game(rules, position.to_move, position.clans), rules.goal_of(position.to_move)
        tip = goal & {0, 22, 110, 120, 98, 10}
        steps = {pad: oracle.distance(pad, tip) for pad in {pad for move in game.moves() for pad in move}}
        merits = {(a, b): (steps[a] - steps[b], steps[a]) for a, b in game.moves()}
        if (move := choose(GREEDY, position, random.randrange(99))) and max(merits.values())[0] > 0:
            assert merits[move[0], move[-1]] == max(merits.values())


def test_random_draws_every_move():
    start = Position.start()
    assert {choose(bot("random"), start, seed) for seed in range(200)} == set(start.moves())


@pytest.mark.parametrize("jumps", ["chain", "single"])
@pytest.mark.parametrize(("frogs", "goal"), [(10, "point"), (6, "point"), (6, "tip")])
def test_alone_each_bot_fills_its_goal(frogs, goal, jumps):
    rules = Rules(1, frogs, goal, jumps=jumps)
    players = {GREEDY: 300, bot("easy"): 30, bot("medium"): 2, bot("strong", 500): 2, bot("strong", 1): 5}
    for player, games in players.items():
        for seed in range(games):
            outcome = played([player], rules, seed).outcome
            assert outcome.end_reason == "finished" and outcome.own_moves[0] <= 100, (player, seed)


@pytest.mark.parametrize("name", ["easy", "medium", "mcts", "strong"])
def test_a_blocked_goal_is_won_on_remaining_distance(name):
    match = Match(Position([range(10), [120, *range(10, 13), 23, 24, 25, 35, 36, 46]]))
    while play_on(match, [bot(name, 100), None], 0) and not match.over:
        match.time_out()
    assert match.outcome.end_reason == "round_limit" and match.outcome.remaining[0] == 1


def test_the_last_round_is_played_for_remaining_distance():
    random = Random(2)
    for _ in range(20):
        position = scattered(Rules(), random, 0.4)
        if 2 * position.remaining(1 - position.to_move) < position.remaining(position.to_move):
            continue  # a lost game is not spoiled, not even then
        after = {}
        for move in position.moves():
            match = Match(position)
            match.play(move)
            after[move] = match.position.remaining(position.to_move)
        assert after[choose(bot("strong", 1), position, round=160)] == min(after.values())


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(3, 6), Rules(4, pairs=True), Rules(6, jumps="single")], ids=str
)
def test_whole_games_follow_the_rules(rules):
    bots = [bot(name, 30) for name in ("strong", "greedy", "mcts", "easy", "random", "medium")][: rules.clans]
    match, game = played(bots, rules), oracle.Game(rules)
    for move in match.moves:
        assert (move[0], move[-1]) in game.moves() if move else not game.moves()
        game.play(move)
    assert game.end_reason == match.outcome.end_reason


@pytest.mark.parametrize("clans", [3, 4, 6])
def test_strong_wins_twice_its_share_even_in_a_hurry(clans):
    game, wins = Speedfrog(Rules(clans, end="first")), 0
    for number in range(24):
        seat = number % clans
        players = [bot("strong", 600) if clan == seat else bot("medium") for clan in range(clans)]
        wins += game.play(game.opening(0, number), players, number).seats[seat].place == 1
    assert wins >= 24 * 2 / clans


def test_a_game_depends_on_its_seed_alone():
    def moves(seed):
        return played([bot("strong", 100), bot("medium", 100), GREEDY], seed=seed).moves

    first = [moves(seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(moves, range(4))) == first
    assert len({tuple(game) for game in first}) > 1


def test_play_stops_for_a_person_and_times_the_bots():
    match = Match(Position.start(Rules(3)))
    seconds = play_on(match, [bot("medium"), GREEDY, None], 0)
    assert match.to_move == 2 and seconds[0] > 0 and seconds[2] == 0


@pytest.mark.parametrize(
    "position",
    [Position.start(Rules(clans)) for clans in (1, 2, 6)],
    ids=["race", "alpha-beta", "tree"],
)
def test_a_movetime_sets_the_deadline_and_the_search_ends_with_it(position, monkeypatch):
    """No time is measured: the deadline is made to pass at a known node."""
    passes_at, real_start = 200, searcher.start_search

    def start(state, context, *args):
        before = monotonic_ns()
        real_start(state, context, *args)
        assert before <= context["deadline"] - 5_000_000 <= monotonic_ns()
        assert context["next_clock_check"] == 0 and context["max_nodes"] == UNLIMITED
        # The cap on nodes only ends a search that ignores the clock.
        context["deadline"], context["next_clock_check"], context["max_nodes"] = 0, passes_at, 20_000

    monkeypatch.setattr(searcher, "start_search", start)
    assert choose(make_bot(BotSpec("strong", Budget(movetime=5))), position) in position.moves()
    assert passes_at <= nodes_searched() <= passes_at + 20


def test_a_timed_search_keeps_looking_at_the_clock():
    search, an_hour = searcher.Searcher(), 3_600_000
    search.move(replace(bot("strong"), budget=Budget(nodes=1_000, movetime=an_hour)), Match(), 0)
    assert 1_000 <= search.context["nodes"] < search.context["next_clock_check"] <= 1_016
