"""The compiled evaluation and searches against plain versions."""

from itertools import product
from random import Random

import numpy as np
import pytest

from engine.game import BotSpec, Budget
from engine.speedfrog.bitboard import PAD
from engine.speedfrog.board import rotated
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.nnue import network, network_file
from engine.speedfrog.bots.play import choose, play_on
from engine.speedfrog.bots.search.alphabeta import alpha_beta
from engine.speedfrog.bots.search.candidates import ANY_RETREAT, clan_of, move_of, rate_moves, ratings
from engine.speedfrog.bots.search.context import UNLIMITED, start_search
from engine.speedfrog.bots.search.mcts import EDGE, tree_search
from engine.speedfrog.bots.search.sides import is_race, set_up_root
from engine.speedfrog.bots.searcher import Searcher
from engine.speedfrog.match import Match
from engine.speedfrog.movegen import destination_of, origin_of
from engine.speedfrog.position import Position
from engine.speedfrog.referee import take_turn
from engine.speedfrog.rules import Rules
from tests.helpers import oracle
from tests.helpers.rule_sets import RULE_SETS, scattered

TURNED = [[rotated(pad, 3 - point) for pad in range(121)] for point in range(6)]
TO_TIP = [[oracle.distance(pad, {tip}) for pad in range(121)] for tip in (120, 98, 10, 0, 22, 110)]


def needed(net, rules, clans, viewer, mover, fine=True):
    rows, point = [network.bias_row(rules)], rules.point_of(viewer)
    for clan, pads in enumerate(clans):
        plane = 0 if clan == viewer else 1 if (rules.point_of(clan) - point) % 6 == 3 else 2
        first = 121 * plane
        if net["seated"]:
            first = {2: 366, 4: 487, 5: 608}.get((rules.point_of(clan) - point) % 6, first)
        rows += [first + TURNED[point][pad] for pad in pads]
    head = (viewer - mover) % rules.clans if net["seated"] else int(viewer != mover)
    total = net["linear"][rows].sum() + net["head_biases"][head]
    for weights, heads in [("hidden", "heads"), ("fine", "fine_heads")][: 1 + fine]:
        total += np.clip(net[weights][rows].sum(axis=0), 0, 256) ** 2 @ net[heads][head] >> 14
    return int(total)


def score(net, rules, weights, clans, made, fine=True):
    """In sixteenths, after the clans in `made` have moved."""
    moves = [needed(net, rules, clans, c, made[-1], fine) + 256 * made.count(c) for c in range(rules.clans)]
    return sum(weight * n for weight, n in zip(weights, moves, strict=False))


def ends(move):
    return PAD[origin_of(move)], PAD[destination_of(move)]


def after_move(clans, a, b):
    return [{*pads} ^ {a, b} if a in pads else {*pads} for pads in clans]


def minimax(net, rules, weights, clans, made, movers, plies):
    """The root's score of each move, where `movers` lists who may move at each of the `plies`."""
    scores = {}
    for clan in movers[0]:
        to_tip, everyone = TO_TIP[rules.point_of(clan)], set().union(*clans)
        for a, b in oracle.moves(clans[clan], everyone, rules.goal_of(clan), rules.goal_lock, rules.jumps):
            if made and to_tip[b] > to_tip[a]:
                continue
            after, line = after_move(clans, a, b), [*made, clan]
            if plies > 1:
                replies = minimax(net, rules, weights, after, line, movers[::-1], plies - 1)
                scores[a, b] = (min if len(line) % 2 else max)(replies.values())
            else:
                scores[a, b] = score(net, rules, weights, after, line) / 16
    return scores


def begun(position, margin=1 << 30, nodes=UNLIMITED, name=None):
    """A search without reductions, which by default rates every move finely."""
    searcher, state = Searcher(), Match(position).state
    net = network_file.shipped(name or make_bot(BotSpec("strong")).networks(position.rules).search)[0]
    searcher.context["bias_row"] = network.bias_row(position.rules)
    searcher.context["reductions"], searcher.context["fine_margin"] = 0, margin
    start_search(state, searcher.context, searcher.nodes[0], nodes, UNLIMITED, 0)
    return searcher, net, set_up_root(state, searcher.context, net, searcher.nodes[0], False)


def test_ratings_are_the_plain_network():
    random = Random(1)
    tables = [*random.sample(RULE_SETS, 12), Rules(3), Rules(4), Rules(6)]
    for rules, name in [*((rules, None) for rules in tables), (Rules(), "big")]:
        position = scattered(rules, random, 0.2)
        (searcher, net, _), clan = begun(position, name=name), position.to_move
        n = rate_moves(searcher.context, net, searcher.nodes[0], clan, ANY_RETREAT, searcher.candidates)
        rated = ratings(searcher.context, searcher.candidates[:n])
        weights = searcher.context["weights"].tolist()
        plain = minimax(net, rules, weights, list(map(set, position.clans)), [], [[clan]], 1)
        assert {ends(m): s for m, s in rated.items()} == {m: s // 1 for m, s in plain.items()}
        assert [c for c in range(6) if weights[c] < 0] == list(
            range(clan % rules.sides, rules.clans, rules.sides)
        )


@pytest.mark.parametrize("clans", [3, 4, 6])
def test_a_seated_network_starts_with_the_ratings_of_its_parent(clans):
    rules, parent = Rules(clans), network_file.shipped("crowd")
    seated = network_file.from_bytes(network_file.to_bytes(network.seated_for(clans, parent)))
    pads = scattered(rules, Random(clans), 0.2).clans
    assert seated["seated"] and not parent["seated"]
    for viewer, mover in product(range(clans), repeat=2):
        assert needed(seated[0], rules, pads, viewer, mover) == needed(parent[0], rules, pads, viewer, mover)


def test_only_the_roughly_best_moves_are_rated_finely():
    random, kinds = Random(4), set()
    for rules in random.sample(RULE_SETS, 6):
        position = scattered(rules, random, 0.2)
        (searcher, net, _), clan = begun(position, margin=100), position.to_move
        n = rate_moves(searcher.context, net, searcher.nodes[0], clan, ANY_RETREAT, searcher.candidates)
        rated, weights = (
            ratings(searcher.context, searcher.candidates[:n]),
            searcher.context["weights"].tolist(),
        )
        after = {move: after_move(position.clans, *ends(move)) for move in rated}
        rough, fine = ({m: score(net, rules, weights, after[m], [clan], f) for m in rated} for f in (0, 1))
        best = max(rough, key=rough.get)
        for move, rating in rated.items():
            kinds.add(near := rough[move] >= rough[best] - 16 * 100)
            assert rating == (fine[move] if near else rough[move] + fine[best] - rough[best]) // 16
    assert kinds == {True, False}


@pytest.mark.parametrize(("clans", "later_views"), [(2, {0, 1}), (3, {0})])
def test_among_several_rivals_only_the_opening_is_mirrored(clans, later_views):
    searcher, player, views = Searcher(), make_bot(BotSpec("level4")), {True: set(), False: set()}
    match = Match(Position.start(Rules(clans)))
    while match.round < 12:
        move = searcher.move(player, match, 0)
        views[match.round <= 4].add(int(searcher.context["mirrored"]))
        take_turn(match.state, move)
    assert views == {True: {0, 1}, False: later_views}


def test_a_search_in_a_race_reads_nothing_that_an_earlier_one_left():
    player = make_bot(BotSpec("mcts", Budget(nodes=300), {"sight": "99"}))  # which keeps it from the beam
    searcher, random, moves = Searcher(), Random(6), set()
    for _ in range(8):
        searcher.move(player, Match(scattered(Rules(), random, 0.2)), 0)
        race = Position([[*range(78, 85), 90, 91, 92], [28, 29, 30, *range(36, 43)]])
        moves.add((searcher.move(player, Match(race), 0), int(searcher.context["nodes"])))
    assert is_race(Match(race).state) and len(moves) == 1


@pytest.mark.parametrize(
    ("rules", "apart"),
    [(rules, False) for rules in (Rules(), Rules(3), Rules(3, 6), Rules(4, pairs=True), Rules(6))]
    + [(Rules(3), True), (Rules(6), True)],
    ids=str,
)
def test_the_tree_holds_legal_lines_in_turn_order_and_their_plain_scores(rules, apart):
    match = Match(Position.start(rules, starter=1))
    while match.round < 8:
        match.play(choose(make_bot(BotSpec("greedy")), match.position))
    (searcher, net, _), tree = begun(match.position, nodes=300), np.zeros(5000, EDGE)
    nets = net, network_file.shipped("single")[0] if apart else net
    move = tree_search(match.state, searcher.context, nets, apart, searcher.nodes, tree, searcher.candidates)
    rivals_weight = 16 // (rules.sides - 1)

    def seen_by(viewer, clans, made):
        weights = [rivals_weight if (c - viewer) % rules.sides else -16 for c in range(rules.clans)]
        return score(nets[viewer != 1], rules, weights, clans, made) / 16

    def below(at):
        return tree[at]["first"] + np.arange(tree[at]["count"])

    def rollouts(at, clans, made):
        """All clans' scores for each rollout through an edge, by its last edge, which gives their order."""
        found, clan = {}, (1 + len(made)) % rules.clans
        legal = oracle.moves(clans[clan], set().union(*clans), rules.goal_of(clan))
        for edge in below(at):
            candidate = tree[edge]["candidate"]
            a, b = ends(move_of(searcher.context, candidate))
            assert clan_of(candidate) == clan and (a, b) in legal
            if tree[edge]["visits"]:
                found |= (own := rollouts(edge, after_move(clans, a, b), [*made, clan]))
                scores, n = [own[last][clan] for last in sorted(own)], np.arange(1, len(own) + 1)
                assert tree[edge]["mean"] == pytest.approx(np.average(scores, weights=n * (n + 1)))
        rated = tree[below(at)]["candidate"].tolist()
        assert rated == sorted(set(rated), reverse=True)
        if rated:
            after = after_move(clans, *ends(move_of(searcher.context, rated[0])))
            assert rated[0] >> 32 == seen_by(clan, after, [*made, clan]) // 1
        if at and (ended_here := tree[at]["visits"] - sum(tree[below(at)]["visits"])):
            assert made[-1] == 1 and ended_here == 1  # a rollout ends with the root's clan
            found[at] = [seen_by(viewer, clans, made) for viewer in range(rules.clans)]
        return found

    rollouts(0, list(map(set, match.position.clans)), [])
    visits = {move_of(searcher.context, tree[edge]["candidate"]): tree[edge]["visits"] for edge in below(0)}
    assert visits[move] == max(visits.values()) and sum(visits.values()) > 10


@pytest.mark.parametrize(("clans", "frogs", "plies"), [(2, 6, 2), (2, 4, 3), (2, 2, 4), (3, 3, 3), (6, 3, 2)])
def test_without_reductions_the_search_is_minimax(clans, frogs, plies):
    rules, random = Rules(clans, 6), Random(plies)
    for _ in range(2):
        pads = random.sample([47, 48, 49, 50, 51, 52, 53, 54, *range(57, 64), *range(67, 73)], clans * frogs)
        position = Position([pads[clan::clans] for clan in range(clans)], 0, rules)
        searcher, net, rivals = begun(position)
        move = alpha_beta(searcher.context, net, searcher.nodes, searcher.frames, 0, rivals, plies)
        weights, movers = searcher.context["weights"].tolist(), [[0], range(1, clans)]
        plain = minimax(net, rules, weights, list(map(set, position.clans)), [], movers, plies)
        assert searcher.frames[0]["root_score"] == pytest.approx(max(plain.values()), abs=1)
        assert plain[ends(move)] == pytest.approx(max(plain.values()), abs=1)


def test_the_race_takes_the_shortest_way_home():
    random, goal = Random(3), oracle.POINTS[3]
    for _ in range(6):
        frogs = frozenset(random.sample([79, 80, 81, 82, 90, 91, 92, 93, 102, 103, 104, 105, 106], 3))
        layer, fewest = {frogs}, 0
        while not any(pads <= goal for pads in layer):
            forward = [(p, a, b) for p in layer for a, b in oracle.moves(p, (), goal) if b >= a - 2]
            layer, fewest = {pads ^ {a, b} for pads, a, b in forward}, fewest + 1
        match = Match(Position([frogs]))
        play_on(match, [make_bot(BotSpec("strong", Budget(nodes=30_000)))], 0)
        assert len(match.moves) <= fewest


@pytest.mark.parametrize(
    ("clans", "clear"),
    [
        ([[0], [120]], False),
        ([[80], [40]], True),
        ([[60], [50]], False),
        ([[80, 30], [40]], False),
        ([[80]], True),
    ],
)
def test_a_race_begins_once_the_clans_have_passed(clans, clear):
    assert is_race(Match(Position(clans)).state) == clear
