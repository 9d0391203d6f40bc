import json
import sqlite3
from datetime import timedelta

from pipeline import site
from pipeline.games.speedfrog.tables import TRACKS
from pipeline.store.store import Store
from tests.helpers.serving import DAY, KEY, LONG_WAY, OTHER, as_site, other_puzzle, solution

NASTY = "<b>Zoë</b>'); DROP TABLE players; -- {0} %s 🐸"


def test_a_guest_needs_a_known_token_and_a_site_its_key_and_a_player(pond):
    guest = pond.guest(NASTY)
    assert pond.solve(guest)["rank"] == 1 and pond.listed() == [(1, NASTY, 15)]
    assert pond.get("/v1/players/me", guest | {"X-Player": "boss"})["name"] == NASTY
    for headers in (
        {},
        {"Authorization": "Bearer guess", "X-Player": "al"},
        {"Authorization": f"Bearer {KEY}"},
    ):
        pond.get("/v1/players/me", headers, "unauthorized")
        for moves in (solution(), "46-47"):
            pond.post("/v1/days/today/attempts", headers, "unauthorized", moves=moves)
    assert pond.get("/v1/players/me", as_site("Jürgen".encode()))["name"].startswith("Frog ")
    pond.solve("user-17")
    assert pond.ask("PATCH", "/v1/players/me", "user-17", {"name": " Al "})["name"] == "Al"
    assert pond.listed() == [(1, NASTY, 15), (1, "Al", 15)]
    for name in ("", "\u200b", "a\0b", "x" * 201, "\x1b[2J", "\u202eevil", 7):
        pond.post("/v1/players", None, "invalid", name=name)


def test_neither_tokens_nor_the_key_are_stored(start):
    pond = start()
    token = pond.guest("Al")["Authorization"].split()[1]
    pond.solve("bo")
    dump = "".join(sqlite3.connect(pond.data / "service.db").iterdump())
    assert "'Al'" in dump and token not in dump and KEY.split("'")[0] not in dump


def test_guests_can_be_turned_off(start):
    pond = start(guests=False)
    pond.post("/v1/players", None, "guests_off", name="Al")
    assert pond.solve("al")["rank"] == 1


def test_rates_go_by_player_or_address_and_spare_the_sites_back_end(start):
    pond = start(requests_per_minute=3, signups_per_minute=2)
    al, bo = pond.guest("Al"), pond.guest("Bo")
    pond.post("/v1/players", None, "rate_limited", name="Cy")
    for number in range(3):
        pond.solve(al)
        pond.post("/v1/days/today/moves", {"Authorization": f"Bearer made-up-{number}"})
    pond.now += 20
    refused = pond.client.get("/v1/players/me", headers=al)
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "40")
    pond.post("/v1/days/today/moves", None, "rate_limited")
    for who in (bo, *["site"] * 5):
        pond.solve(who)
    pond.now += 40
    pond.solve(al)


def test_help_on_todays_puzzle_keeps_later_attempts_off_the_list(pond):
    with Store(pond.data).writing("test") as writer:
        writer.add(TRACKS, [other_puzzle(day) | {"track": "easy"} for day in (DAY, DAY - timedelta(1))])

    def send(route, who, moves, day="today", status=200):
        return pond.post(f"/v1/days/{day}/{route}?track=easy", pond.named(who), status, moves=moves)

    assert send("attempts", "al", LONG_WAY)["rank"] == 1
    assert send("hint", "al", "") == json.loads(json.dumps(site.hint(OTHER.id, "")._asdict()))
    assert [move["lost"] for move in send("review", "bo", LONG_WAY)["moves"]] == [1, 0]
    send("hint", "cy", "", DAY - timedelta(1))
    send("hint", "cy", "15-16", status="illegal_move")
    results = [send("attempts", who, "14-6") for who in ("al", "bo", "cy")]
    assert [(one["assisted"], one["rank"]) for one in results] == [(True, None), (True, None), (False, 1)]
    assert pond.listed("?track=easy") == [(1, "cy", 1), (2, "al", 2)]
    assert not pond.solve("al")["assisted"]


def test_health_and_metrics_tell_of_trouble_but_name_no_file(start):
    pond = start()
    well = pond.get("/health")
    assert (well["status"], well["store"]["ok"], well["store"]["days_ahead"]["puzzles"]) == ("ok", True, 4)
    (pond.data / "puzzles/2027.parquet").write_text("torn")
    pond.now += 100
    ill, refusal = pond.get("/health"), pond.get("/v1/days/today", status="store_unreadable")
    assert (ill["status"], ill["store"]["ok"]) == ("degraded", False)
    pond.get("/v1/nothing-by-this-name", status="not_found")
    metrics = pond.client.get("/metrics").text
    assert (
        'route="/v1/days/{day}",status="503"' in metrics
        and 'speedfrog_days_ahead{table="puzzles"} 0' in metrics
    )
    assert "nothing-by" not in metrics and "parquet" not in f"{ill}{refusal}{metrics}"


def test_the_service_outlasts_its_database(start, cluster):
    pond = start(cluster.new_database())
    pond.solve("al")
    cluster.stop()
    try:
        pond.get("/health", status="database_away")
        refusal = pond.post("/v1/days/today/attempts", "bo", "database_away", moves=solution())
        assert "127.0.0.1" not in refusal["detail"] and pond.get("/v1/days/today")["par"] == 15
    finally:
        cluster.start()
    pond.solve("bo")
    cluster.stop()
    cluster.start()
    assert [name for _, name, _ in pond.listed()] == ["al", "bo"]


def test_what_is_not_json_is_a_problem_too(start):
    pond = start(origins=["https://pond.example"])
    for content in (b"{", b"\xff\xfe\xfd", b"[" * 60_000, b'{"name": ' + b"9" * 9_000 + b"}"):
        assert pond.client.post("/v1/players", content=content).json()["code"] == "unreadable"
    assert pond.client.post("/v1/players", content=rb'{"name": "\ud800"}').json()["code"] == "invalid"
    assert "Content-Type" in pond.client.post("/v1/players", data={"name": "Al"}).json()["detail"]
    pond.ask("PUT", "/v1/board", status="method_not_allowed")
    answers = [
        pond.client.get("/v1/board", headers={"Origin": f"https://{site}.example"})
        for site in ("pond", "bog")
    ]
    assert ["access-control-allow-origin" in answer.headers for answer in answers] == [True, False]
