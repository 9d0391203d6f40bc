from tests.helpers.known_puzzle import CHALLENGE
from tests.helpers.serving import LONG_WAY, fill_bank


def test_practice_follows_a_players_results_and_repeats_nothing_solved(pond):
    pond.get("/v1/practice", None, "no_puzzle")
    fill_bank(pond.data)
    strong, weak, offered = pond.guest("Strong"), pond.guest("Weak"), {}
    for who, moves in [(strong, "14-6"), (weak, LONG_WAY)]:
        for _ in range(7):
            puzzle = pond.get("/v1/practice", who)
            assert "solution" not in puzzle and "seed" not in puzzle and puzzle["best"] is None
            assert pond.post(f"/v1/practice/{puzzle['id']}/attempts", who, moves=moves)["rank"] is None
            offered.setdefault(moves, []).append(puzzle["difficulty"])
    assert offered["14-6"][:3] == [1, 2, 3] and offered[LONG_WAY][:2] == [1, 0]
    assert sorted(offered["14-6"]) == sorted(offered[LONG_WAY]) == list(range(7))
    again = pond.get("/v1/practice", weak)
    assert (again["best"], again["solution"]) == (2, [[14, 6]])
    assert pond.get("/v1/players/me", weak)["statistics"]["practice_solved"] == 7


def test_wishes_hints_and_reviews_and_only_for_the_banks_own_puzzles(start):
    pond = start()
    fill_bank(pond.data)
    for query, difficulty in [("difficulty=3.8", 4), ("difficulty=Medium", 2), ("theme=ladder&frogs=1", 5)]:
        puzzle = pond.get(f"/v1/practice?{query}")
        assert puzzle["difficulty"] == difficulty
    for query in ("frogs=6", "theme=ladder&difficulty=easy"):
        pond.get(f"/v1/practice?{query}", None, "no_puzzle")
    pond.get("/v1/practice?difficulty=nan", None, "invalid")

    guest, path = pond.guest("Al"), f"/v1/practice/{puzzle['id']}"
    assert pond.get(path) == puzzle and [14, 6] in pond.post(f"{path}/moves")["moves"]
    assert pond.post(f"{path}/hint", guest)["remaining"] == 1
    assert [move["lost"] for move in pond.post(f"{path}/review", guest, moves=LONG_WAY)["moves"]] == [1, 0]
    result = pond.post(f"{path}/attempts", guest, moves="14-6")
    assert (result["reached_par"], result["assisted"], result["best"]) == (True, True, 1)
    for route in ("moves", "attempts", "hint", "review"):  # this is the open day's ID
        pond.post(f"/v1/practice/{CHALLENGE.id}/{route}", guest, "no_puzzle")
