"""`analyse`, `review` and `games --review`, and the `info` lines of a served bot."""

import json
from dataclasses import asdict

import pytest

from engine.api import Match, Position, Rules, analyse, parse_move
from pipeline.ccp import protocol
from pipeline.ccp.serve import serve
from pipeline.inputs.bots import parse_bot

QUICK = "--nodes", 20_000


def test_analyse_prints_what_python_gives(speedfrog):
    positions = [Position.start(), Position([[120], [50]], rules=Rules(frogs=6))]
    text = "".join(json.dumps({"clans": one.clans}) + "\n" for one in positions)
    rows = speedfrog("analyse", "-", "--lines", 2, "--nodes", 300, "--json", input=text).rows
    assert rows == json.loads(
        json.dumps([{"lines": list(map(asdict, analyse(p, 2, 300)))} for p in positions])
    )
    assert [len(row["lines"]) for row in rows] == [2, 0]
    shown = speedfrog("analyse", "-", "--nodes", 300, input=text).stdout
    assert shown.count("%") == 3 and "Position 2: clan 0 has no turn" in shown
    assert "lines must be" in speedfrog("analyse", "-", "--lines", 0, input=text, code=2).stderr


def test_an_author_learns_where_the_bot_lost(speedfrog):
    speedfrog(
        "tournament", "--name", "t", "--bot", "greedy", "--bot", "level8", "--openings", 1, "--ray", "off"
    )
    lost = "games", "--tournament", "t", "--lost", "--review", *QUICK
    games = speedfrog(*lost, "--json").rows
    assert [game["bots"].index("greedy") for game in games] == [0, 1]
    for seat, game in enumerate(games):
        moves = speedfrog("review", game["match_id"], *QUICK, "--json").rows
        own = [move for move in moves if move["seat"] == seat and not move["book"]]
        assert game["review"]["worst"] == max(own, key=lambda move: move["lost"])
        assert game["review"]["start"] == moves[3]["chances"][seat]
        for phase in ("opening", "middle", "race"):
            losses = [move["lost"] for move in own if move["phase"] == phase]
            assert game["review"][phase]["moves"] == len(losses)
            assert game["review"][phase]["lost"] == pytest.approx(sum(losses))
    assert "Most of the chances were lost in the opening." in speedfrog(*lost).stdout
    assert " was better" in speedfrog("review", "t-0", *QUICK).stdout
    assert "no game" in speedfrog("review", "t-7", code=2).stderr
    assert "--review" in speedfrog("games", *QUICK, code=2).stderr


@pytest.mark.drill
def test_a_contest_has_no_review(speedfrog):
    bots = "--bot", "random", "--bot", "easy", "--openings", 1
    speedfrog("tournament", "--name", "t", "--game", "sudoku", *bots, "--ray", "off")
    assert "cannot be reviewed" in speedfrog("review", "t-0", code=2).stderr
    assert {game["review"] for game in speedfrog("games", "--review", "--json").rows} == {None}


@pytest.mark.parametrize(("name", "clans"), [("strong", 2), ("strong", 4), ("medium", 3), ("mcts", 2)])
def test_a_served_bot_reports_its_search_before_each_move(name, clans):
    match, said = Match(Position.start(Rules(clans, 6))), []

    def referee():
        yield from protocol.option_lines(match.rules)
        while not match.over:
            yield from (protocol.position_line(match.position, len(said)), "go nodes 150")

    answers = serve(parse_bot(name), referee())
    for info, best in zip(answers, answers, strict=True):
        line, trial = list(map(parse_move, info.partition(" pv ")[2].split())), match.copy()
        for move in line:
            trial.play(move)
        said.append((match.to_move, protocol.parse_info([info], 0)))
        match.play(protocol.parse_bestmove(best))
        assert match.moves[-1] == line[0]
    assert said[8][1].nodes >= 150 and max(info.depth for _, info in said) > 1
    winner = match.outcome.places.index(1)
    assert [info.score for clan, info in said if clan == winner][-1] > 0
    assert abs(said[0][1].score) < 150
