"""A database that a release wrote opens in every later one. `tests/cases/service-1` is never regenerated."""

import json
import shutil
from contextlib import closing
from datetime import timedelta

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from pipeline.database.connection import Database, DatabaseAway
from pipeline.database.tables import metadata
from pipeline.games.speedfrog.tables import TRACKS
from pipeline.jobs.audit import audit
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.copying import copy_results
from tests.helpers.serving import DAY, act, other_puzzle

FORMAT_1 = ROOT / "tests/cases/service-1"


def within(old, new):
    """Whether `new` is `old`, but for added keys."""
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


def test_format_1_opens_whole_and_plays_on(data, start):
    shutil.copy(FORMAT_1 / "service.db", data)
    then, pond = json.loads((FORMAT_1 / "answers.json").read_text()), start()
    guest, pond.now = then["headers"], then["now"]
    for site_id in ("al", "bo"):  # they never chose a name, so the lists showed their ids
        assert pond.get("/v1/players/me", site_id)["name"].startswith("Frog ")
        pond.named(site_id)
    for path, answer in then["answers"].items():
        assert within(answer, pond.get(path, guest)), path
    game = pond.get(f"/v1/games/{pond.get('/v1/games', guest)['games'][0]['id']}", guest)
    assert (
        act(pond, guest, game, "moves", move=game["legal"][0], turn=game["turn"])["turn"] == game["turn"] + 2
    )
    assert (pond.solve("bo", 2)["rank"], pond.solve("cy", 1)["rank"]) == (3, 2)
    with Store(data).writing("test") as writer:
        writer.add(TRACKS, [other_puzzle(DAY) | {"track": "easy"}])
        assert pond.get("/v1/days/today/ranking?track=easy", "al")["own"]["assisted"]
        writer.remove(TRACKS, track="easy")
        assert copy_results(writer, pond.settings, DAY + timedelta(1)) == {
            "attempts": 7,
            "solos": 2,
            "rooms": 0,
        }
    assert audit(Store(data)).problems == []


def test_every_game_and_contest_of_format_1_comes_along_on_both_databases(data, start, database):
    """`games.json` has rows of running and finished games with bots, and what was answered then."""
    then = json.loads((FORMAT_1 / "games.json").read_text())
    with (
        closing(Database(database or data / "service.db", upgrade=False)) as old,
        old.writing() as connection,
    ):
        (config := Config()).set_main_option("script_location", "pipeline.database:migrations")
        config.attributes["connection"] = connection
        command.upgrade(config, "1")
        for table, rows in then["rows"].items():
            typed = [row | ({"copied": False} if row.get("ended") else {}) for row in rows]
            columns = ", ".join(rows[0]), ", ".join(f":{name}" for name in rows[0])
            connection.execute(text(f"INSERT INTO {table} ({columns[0]}) VALUES ({columns[1]})"), typed)

    pond, paths = start(database, now=then["now"]), list(then["answers"])
    for answer in (then["answers"][paths[1]], then["answers"]["/v1/games"]["games"][2]):
        assert answer["outcome"].pop("fast_win")  # it won by a filled goal, with six frogs home
    for path, answer in then["answers"].items():
        assert within(answer, pond.get(path, "al")), path
    assert not pond.get(paths[1], "al")["outcome"]["fast_win"]
    [fastest] = pond.get("/v1/leaderboards/fastest")["entries"]
    assert (fastest["moves"], fastest["hints"], fastest["against"]) == (46, 1, "greedy")
    assert [one["points"] for one in pond.get("/v1/leaderboards/points")["entries"]] == [110 + 150]

    game = act(pond, "al", pond.get(paths[0], "al"), "undo")
    assert (
        act(pond, "al", game, "moves", move=game["legal"][0], turn=game["turn"])["turn"] == game["turn"] + 2
    )
    while not (contest := pond.post(f"{paths[3]}/turns", "al", stones=[]))["over"]:
        pass
    assert within(then["played_on"], contest)
    assert pond.solve("al")["rank"] == 1


def test_the_migrations_give_the_tables_and_a_newer_format_is_refused(database, tmp_path):
    where = database or tmp_path / "what? 100%.db"
    with closing(Database(where)) as opened, opened.writing() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(DatabaseAway, match="format 99: use a newer Speedfrog") as refusal:
        Database(where)
    assert "hunter2" not in str(refusal.value)
