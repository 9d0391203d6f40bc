import pytest

from engine.speedfrog.puzzle.puzzle import Challenge, Puzzle
from pipeline import site
from tests.helpers.known_puzzle import text

SMALL = Challenge(Puzzle([17, 56], [0, 16, 22, 26, 27, 28, 38, 41, 74, 78], "tip"), 6, 7).id
WALLED_IN = Challenge(Puzzle([60, 120], [115, 117, 118, 119]), 9, 9).id


def test_the_commands_and_the_site_give_the_same_answers(speedfrog):
    played = [(56, 65)]
    while (hint := site.hint(SMALL, played)).move:
        played.append(hint.move)
    assert hint == (None, 0, True) and site.check(SMALL, played).moves == 8
    first = site.hint(SMALL, keep=False)
    [row] = speedfrog("puzzle", "hint", SMALL, "--json").rows
    assert row == {"move": list(first.move), "remaining": 6, "exact": True}
    rows, review = (
        speedfrog("puzzle", "review", SMALL, "-", "--json", input=text(played)).rows,
        site.review(SMALL, played),
    )
    assert rows[0] == {"move": [56, 65], "remaining": 7, "lost": 2, "better": row["move"], "exact": True}
    assert [(r["remaining"], r["lost"]) for r in rows] == [(r.remaining, r.lost) for r in review]
    assert [(r.remaining, r.lost, r.better) for r in review[1:]] == [(n, 0, None) for n in range(6, -1, -1)]


def test_people_get_words(speedfrog):
    assert "You need 7 moves from here" in speedfrog("puzzle", "hint", SMALL, "56-65").stdout
    assert "56-65   7 to go, lost 2: " in speedfrog("puzzle", "review", SMALL, "56-65").stdout
    assert "There is no solution from here" in speedfrog("puzzle", "hint", WALLED_IN).stdout
    played = speedfrog("play", SMALL, input="56-65\nhint\nreview", code=1).stdout
    assert "You need 7 moves" in played and "lost 2" in played


def test_an_illegal_move_is_named(speedfrog):
    assert "move 2, 16-15: a sleeper" in speedfrog("puzzle", "review", SMALL, "56-65", "16-15", code=2).stderr
    with pytest.raises(site.BadInput, match="move 1"):
        site.hint(SMALL, "56-0")
