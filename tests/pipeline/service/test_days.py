import json
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from sqlalchemy import func, select

from pipeline import site
from pipeline.database.tables import attempts
from pipeline.games.speedfrog.tables import PUZZLES, TRACKS
from pipeline.store.store import Store
from tests.helpers import oracle
from tests.helpers.known_puzzle import CHALLENGE, SEED, SOLUTION, stock
from tests.helpers.serving import DAY, OTHER, other_puzzle, solution

HOUR = 3600


def stored(pond):
    with pond.service.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(attempts))


def test_a_day_is_the_exports_and_keeps_its_secrets(start):
    pond = start()
    today = pond.get("/v1/days/today")
    extra = {"open": True, "next_at": "2027-03-28T00:00:00+01:00"}
    assert today == site.day(pond.data, DAY, future=True) | extra == pond.get(f"/v1/days/{DAY}")
    assert "solution" not in json.dumps(today)
    past = pond.get(f"/v1/days/{DAY - timedelta(1)}")
    assert (past["solution"], past["open"]) == (list(map(list, SOLUTION)), False)
    assert str(SEED) not in json.dumps([today, past]) and "seed" not in json.dumps([today, past])
    assert pond.get("/v1/days")["days"] == ["2027-03-26", "2027-03-27"]
    assert pond.get("/v1/board") == site.board() | {"next_at": extra["next_at"]}

    for route in ("", "/ranking", "/stats", "/moves", "/attempts", "/hint", "/review"):
        method, body = ("GET", None) if route in ("", "/ranking", "/stats") else ("POST", {"moves": ""})
        is_stored, is_not = (
            pond.ask(method, f"/v1/days/{day}{route}", "al", body, "no_puzzle")["detail"].replace(day, "")
            for day in ("2027-03-28", "2027-05-28")
        )
        assert is_stored == is_not
    pond.get("/v1/days/2020-01-01", status="no_puzzle")
    pond.get("/v1/days/someday", status="invalid")


def test_the_day_turns_at_the_puzzles_midnight_and_its_list_closes(pond):
    etag = {"If-None-Match": pond.client.get("/v1/days/today").headers["etag"]}
    pond.now += 12 * HOUR - 1
    assert pond.get("/v1/days/today", etag, 304) is None
    assert pond.solve("just in time", 1)["rank"] == 1
    pond.now += 1
    assert pond.get("/v1/days/today", etag)["next_at"] == "2027-03-29T00:00:00+02:00"
    late = pond.solve("too late", day=DAY)
    assert (late["solved"], late["late"], late["rank"]) == (True, True, None)
    assert pond.solve("just in time", day=DAY)["best"] == 17
    assert (pond.listed(day=DAY), pond.listed()) == ([(1, "just in time", 17)], [])
    pond.now += 23 * HOUR
    assert pond.get("/v1/days/today")["date"] == "2027-03-29"


def test_new_and_replaced_days_and_tracks_are_noticed_and_have_their_own_lists(pond):
    pond.get("/v1/days/2027-03-01", status="no_puzzle")
    pond.get("/v1/days/today?track=easy", status="no_puzzle")
    pond.solve("al")
    stock(pond.data, [DAY.replace(day=1)])
    assert pond.get("/v1/days/2027-03-01")["id"] == CHALLENGE.id
    with Store(pond.data).writing("test") as writer:
        coming = other_puzzle(DAY + timedelta(1)) | {"track": "surprise"}
        writer.add(TRACKS, [other_puzzle(DAY) | {"track": "easy"}, coming])
    assert pond.post("/v1/days/today/attempts?track=easy", pond.named("bo"), moves=[[14, 6]])["rank"] == 1
    assert (pond.listed(), pond.listed("?track=easy")) == ([(1, "al", 15)], [(1, "bo", 1)])
    index = pond.get("/v1/days?track=easy")
    assert (index["days"], index["tracks"]) == (["2027-03-27"], ["easy"])

    with Store(pond.data).writing("test") as writer:
        writer.replace(PUZZLES, [other_puzzle(DAY)], ["date"])
    assert (pond.get("/v1/days/today")["id"], pond.listed()) == (OTHER.id, [])
    pond.post("/v1/days/today/attempts", "al", "puzzle_changed", moves=solution(), id=CHALLENGE.id)


def test_the_moves_that_may_follow_are_the_oracles(start):
    pond, frogs = start(), set(CHALLENGE.puzzle.frogs)
    for count, move in enumerate(SOLUTION):
        answer = pond.post("/v1/days/today/moves", moves=SOLUTION[:count])
        told = {(path[0], path[-1]): hops for path, hops in zip(answer["moves"], answer["hops"], strict=True)}
        assert told == oracle.moves(frogs, set(CHALLENGE.puzzle.sleepers), oracle.POINTS[0])
        assert (answer["frogs"], answer["stuck"]) == (sorted(frogs), sorted(frogs - {a for a, _ in told}))
        frogs ^= {move[0], move[-1]}
    for moves, verdict in (("", [0, 0, 0]), (solution(), [1, 1, 1]), (solution(1), [1, 0, 0])):
        answer = pond.post("/v1/days/today/moves", moves=moves)
        assert [answer[key] for key in ("solved", "beat_computer", "reached_par")] == verdict
    assert "a sleeper" in pond.post("/v1/days/today/moves", None, "illegal_move", moves="26-15")["detail"]
    pond.post("/v1/days/today/moves", None, "bad_notation", moves=["e4"])


def test_only_solutions_are_stored_and_a_retry_only_once(pond):
    for moves in ("46-47", "26-15", solution() + " 4-1"):
        answer = pond.post("/v1/days/today/attempts", "al", moves=moves)
        assert answer.items() >= (site.check(CHALLENGE.id, moves)._asdict() | {"rank": None}).items()
    assert stored(pond) == 0
    ends = [[move[0], move[-1]] for move in SOLUTION]
    assert pond.solve("al") == pond.solve("al") == pond.post("/v1/days/today/attempts", "al", moves=ends)
    assert (stored(pond), pond.listed()) == (1, [(1, "al", 15)])


def test_the_list_is_what_sorting_all_attempts_gives(pond):
    chance, best = random.Random(1), {}
    for number in range(60):
        player, extra = f"p{chance.randrange(20)}", chance.randrange(4)
        best[player] = min(best.get(player, (99, 0)), (15 + 2 * extra, number))
        ahead = sum(moves < best[player][0] for moves, _ in best.values())
        assert pond.solve(player, extra)["rank"] == 1 + ahead
    counts = sorted(moves for moves, _ in best.values())
    expected = [(1 + counts.index(best[name][0]), name, best[name][0]) for name in sorted(best, key=best.get)]
    assert pond.listed() == expected
    for offset in range(len(expected) + 2):
        assert pond.listed(f"?offset={offset}&limit=3") == expected[offset : offset + 3]
    rank, name, moves = expected[-1]
    own = pond.get("/v1/days/today/ranking", name)
    assert own["own"] == {"rank": rank, "best": moves, "assisted": False}
    assert [entry["name"] for entry in own["entries"] if entry["own"]] == [name]
    stats = pond.get("/v1/days/today/stats")
    assert stats["histogram"] == {str(moves): counts.count(moves) for moves in counts}
    assert stats["players"] == own["players"] == len(best)
    assert stats["beat_computer"] == stats["reached_par"] == counts.count(15)


def test_two_services_share_one_list_under_a_crowd(start, database):
    ponds = start(database), start(database)
    tries = [(f"p{number % 12}", number % 5) for number in range(60)] * 2
    with ThreadPoolExecutor(16) as threads:
        list(threads.map(lambda n: ponds[n % 7 % 2].solve(*tries[n]), range(len(tries))))
    assert stored(ponds[0]) == 60
    assert ponds[1].get("/v1/days/today/stats")["histogram"] == {"15": 12}
    assert len(ponds[0].listed()) == 12
