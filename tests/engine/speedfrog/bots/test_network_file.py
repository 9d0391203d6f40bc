import io

import numpy as np
import pytest

from engine.errors import BadInput
from engine.game import BotSpec, Budget
from engine.speedfrog.bots.levels import make_bot
from engine.speedfrog.bots.nnue.network_file import NAMES, blank, read, shipped, stored
from engine.speedfrog.bots.play import choose, play_on
from engine.speedfrog.game import Speedfrog
from engine.speedfrog.match import Match
from engine.speedfrog.position import Position
from engine.speedfrog.rules import Rules
from tests.helpers.command import ROOT

# Written by the `train` of format 1, when a network had no fine part. It is never regenerated.
ROUGH_ONLY = ROOT / "tests/cases/weights-1"


def strong(folder):
    return make_bot(BotSpec("strong", Budget(nodes=200), {"weights": str(folder)}))


def saved(value):
    np.save(stream := io.BytesIO(), value)
    return stream.getvalue()


def file_of(name):
    return saved(stored(shipped(name)))


def test_a_network_without_a_fine_part_opens_whole_and_plays():
    whole, network = np.load(ROUGH_ONLY / "quick.npy"), read(ROUGH_ONLY / "quick.npy")
    assert all((stored(network)[name] == whole[name]).all() for name in whole.dtype.names)
    assert not network["fine_heads"].any()
    match = Match(Position.start(Rules(frogs=6)))
    play_on(match, [make_bot(BotSpec("medium")), strong(ROUGH_ONLY)], 1)
    assert match.has_finished(1)


def test_big_plays_close_games_but_leaves_them_to_a_users_own_duel(tmp_path):
    def positions(*names):
        match = Match()
        for turn in range(24):
            match.play(choose(make_bot(BotSpec(names[turn % 2])), match.position, turn))
            yield match.position

    def moves(game, **files):
        (folder := tmp_path / "-".join([*files, *files.values()])).mkdir(exist_ok=True)
        for name, source in files.items():
            (folder / f"{name}.npy").write_bytes(file_of(source))
        return [choose(strong(folder), position) for position in game]

    close, lopsided = list(positions("level8", "level8")), list(positions("level8", "random"))[16:]
    assert moves(close, big="big") != moves(close, big="single")
    assert moves(lopsided, big="big") == moves(lopsided, big="single")
    assert moves(close, duel="duel") != moves(close, duel="duel", big="big") == moves(close, big="big")


def test_the_identity_goes_by_the_weights_and_not_by_their_folder(tmp_path):
    (tmp_path / "quick.npy").write_bytes(file_of("quick"))
    usual = make_bot(BotSpec("strong", Budget(nodes=200)))
    assert strong(tmp_path).identity == usual.identity
    (tmp_path / "quick.npy").write_bytes(file_of("duel"))
    assert strong(tmp_path).identity != usual.identity


@pytest.mark.parametrize(
    ("rules", "used"),
    [
        (Rules(), {"duel", "big", "sprint"}),
        (Rules(3), {"crowd", "crowd3"}),
        (Rules(4), {"crowd", "crowd4"}),
        (Rules(6, goal_lock="landing"), {"crowd", "crowd6"}),
        (Rules(4, pairs=True), {"crowd"}),
        (Rules(3, frogs=6), {"quick"}),
        (Rules(frogs=6, jumps="single"), {"single"}),
    ],
    ids=lambda value: str(sorted(value) if isinstance(value, set) else value),
)
def test_in_a_pool_the_identity_changes_with_just_the_networks_that_change_the_play(rules, used):
    usual = make_bot(BotSpec("strong", Budget(nodes=1)), rules)
    others = {name: usual.using({name: blank()}) for name in NAMES}

    def moves(bot):
        play_on(match := Match(Position.start(rules)), [bot] * rules.clans, 0)
        return match.moves

    assert {name for name in NAMES if others[name].identity != usual.identity} == used
    assert all(moves(others[name]) == moves(usual) for name in set(NAMES) - used)


def test_bots_that_play_as_in_release_1_1_keep_its_identities():
    duels = Rules(), Rules(frogs=6), Rules(jumps="single")
    for rules in *duels, Rules(3), Rules(4), Rules(4, pairs=True):
        level3, level10, strong = (Speedfrog(rules).bot(BotSpec(n)) for n in ("level3", "level10", "strong"))
        assert level3.identity == "level3@1:nodes=1,weights=4db76cf0"
        assert level10.identity == "strong@3:nodes=50000,weights=4db76cf0"
        assert (strong.identity == level10.identity) == (rules in duels or rules.pairs)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda _: b"",
        lambda whole: whole[:100],
        lambda whole: whole[:-1],
        lambda whole: whole.replace(b"(1,), }" + b" " * 12, b"(9999999999999,), }"),
        lambda whole: whole.replace(b"'descr': [", b"'descr': ("),
        lambda _: saved(np.zeros(3)),
        lambda _: saved(np.array([print])),
    ],
)
def test_a_spoilt_file_is_refused_by_name(tmp_path, spoil):
    (file := tmp_path / "duel.npy").write_bytes(spoil(file_of("duel")))
    with pytest.raises(BadInput, match=r"duel\.npy is not a network"):
        read(file)


@pytest.mark.parametrize("name", ["", "missing", "x" * 5000, ROUGH_ONLY / "quick.npy"])
def test_a_folder_without_networks_is_refused(tmp_path, name):
    with pytest.raises(BadInput, match="network"):
        strong(tmp_path / name)


def test_only_learned_bots_take_weights():
    with pytest.raises(BadInput, match="option of medium"):
        make_bot(BotSpec("medium", options={"weights": str(ROUGH_ONLY)}))
