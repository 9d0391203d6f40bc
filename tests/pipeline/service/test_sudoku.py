import json

from tests.helpers import sudoku_oracle


def answer_of(contest):
    [solution] = sudoku_oracle.solutions(contest["givens"])
    return tuple(map(int, solution))


def empty(contest):
    return [cell for cell, symbol in enumerate(contest["grid"]) if symbol == "0"]


def lay(pond, contest, stones, who=None, status=200, **body):
    return pond.post(f"/v1/sudoku/contests/{contest['id']}/turns", who, status, stones=stones, **body)


def wrong_stone(contest):
    """On the last empty cell, with a symbol of which the box has most."""
    cell = empty(contest)[-1]
    others = set(range(1, 7)) - {answer_of(contest)[cell]}
    return cell, max(others, key=lambda symbol: contest["stones_left"][symbol - 1])


def test_check_and_hint_are_the_commands(start, speedfrog):
    pond = start()
    givens = pond.get("/v1/days/today")["sudokus"][-1]["givens"]
    cell = givens.index("0")
    wrong = answer_of({"givens": givens})[cell] % 6 + 1
    bodies = [{"givens": givens, "grid": grid} for grid in (givens, givens.replace("0", str(wrong), 1))]
    lines = "\n".join(map(json.dumps, bodies))
    checks = speedfrog("sudoku", "check", "-", "--json", input=lines, code=1).rows
    assert checks == [pond.post("/v1/sudoku/check", **body) for body in bodies]
    hints = speedfrog(
        "sudoku", "hint", "-", "--json", "--language", "de", "--theme", "shapes", input=lines
    ).rows
    assert hints == [
        pond.post("/v1/sudoku/hint", **body, language="de-AT", theme="shapes") for body in bodies
    ]
    assert (checks[1]["wrong_cells"], hints[1]["technique"], hints[1]["cells"]) == ([cell], "mistake", [cell])
    assert (
        "more than one solution" in pond.post("/v1/sudoku/hint", None, "invalid", givens="0" * 16)["detail"]
    )
    assert pond.get("/v1/sudoku")["themes"]["pictures"][3]["names"] == {"en": "fish", "de": "der Fisch"}


def test_a_wrong_stone_goes_round_the_table(pond):
    contest = pond.post("/v1/sudoku/contests", "al", 201, level="easy", players=3)
    first, solution = contest["to_move"], answer_of(contest)
    second, third = (first + 1) % 3, (first + 2) % 3
    right, (cell, symbol) = empty(contest)[0], wrong_stone(contest)
    lay(pond, contest, [], "bo", "not_found")
    lay(pond, contest, [[right, 1], [right, 2]], "al", "illegal_move")
    after = lay(pond, contest, [{"cell": right, "symbol": solution[right]}, [cell, symbol]], "al", turn=0)
    lay(pond, contest, [], "al", "stale_turn", turn=0)
    assert (after["points"][first], after["to_move"], after["wrong_stone"]) == (1, second, symbol)
    assert empty(after) == empty(contest)[1:]
    lay(pond, contest, [[cell, solution[cell]]], "al", "illegal_move")
    assert lay(pond, contest, [[cell, symbol]], "al")["to_move"] == third
    home = next(cell for cell in empty(after) if solution[cell] == symbol)
    after = lay(pond, contest, [[home, symbol]], "al")
    assert (after["points"][third], after["to_move"], after["wrong_stone"]) == (1, second, None)
    assert [stone["right"] for stone in after["log"][0]["stones"]] == [True, False, False, True]

    end = lay(pond, contest, [[cell, solution[cell]] for cell in empty(after)], "al")
    assert (end["over"], end["end_reason"], end["to_move"]) == (True, "solved", None)
    assert [end["places"][seat] for seat in (first, second, third)] == [2, 1, 2]
    assert end == pond.get(f"/v1/sudoku/contests/{end['id']}", "al")
    lay(pond, contest, [], "al", "game_over")


def test_the_service_keeps_the_minute(start):
    pond = start()
    contest = pond.post("/v1/sudoku/contests", None, 201, players=["Ann", {"name": "easy"}], pause=5)
    assert [seat["bot"] for seat in contest["players"]] == [None, None]
    assert (contest["starts_in"], contest["seconds_left"]) == (5, 60)
    stones = [[cell, answer_of(contest)[cell]] for cell in empty(contest)]
    pond.now += 50
    assert pond.get(f"/v1/sudoku/contests/{contest['id']}")["seconds_left"] == 15
    pond.now += 17.5
    late = lay(pond, contest, stones)
    assert (late["time_up"], late["points"], late["to_move"]) == (True, [0, 0], 1 - contest["to_move"])
    pond.now += 66
    assert sum(lay(pond, contest, stones[:2])["points"]) == 2
    for _ in range(20):
        last = lay(pond, contest, [])
    assert last["end_reason"] == "stalled"
    pond.now += 24 * 3600
    pond.post("/v1/sudoku/contests", None, 201)
    pond.get(f"/v1/sudoku/contests/{contest['id']}", None, "not_found")


def test_bots_play_on_between_a_persons_turns(start):
    pond = start()
    contest = pond.post(
        "/v1/sudoku/contests", None, 201, level="easy", players=["Ann", "strong", {"bot": "greedy"}]
    )
    while not contest["over"]:
        assert contest["to_move"] == 0 and "seed" not in json.dumps(contest)
        before, contest = contest, lay(pond, contest, [])
        assert contest["log"][: len(earlier := before["log"][:-1])] == earlier
    assert tuple(map(int, contest["grid"])) == answer_of(contest)
    assert (contest["points"][0], sum(contest["points"])) == (0, contest["givens"].count("0"))
    pond.post("/v1/sudoku/contests", None, "invalid", players=["Ann", {"bot": "x=ccp:true"}])
    pond.post("/v1/sudoku/contests", None, "invalid", players=5)
