"""A database that a release wrote opens in every later one. `tests/cases/service-1` is never regenerated."""

import json
import shutil
from contextlib import closing
from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from pipeline.database.connection import Database, DatabaseAway
from pipeline.database.tables import metadata
from pipeline.games.speedfrog.tables import TRACKS
from pipeline.jobs.audit import audit
from pipeline.jobs.record import copy_results
from pipeline.store.store import Store
from tests.helpers.command import ROOT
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


def test_the_migrations_give_the_tables_and_a_newer_format_is_refused(database, tmp_path):
    where = database or tmp_path / "what? 100%.db"
    with closing(Database(where)) as opened, opened.writing() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(DatabaseAway, match="format 99: use a newer Speedfrog") as refusal:
        Database(where)
    assert "hunter2" not in str(refusal.value)
