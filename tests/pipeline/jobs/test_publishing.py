"""The export as part of the job, and the shipped ways to run, read and copy a store."""

import json
import shutil
import subprocess
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import jsonschema
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipeline import site
from pipeline.errors import RunFailed
from pipeline.games.speedfrog.edits import replace_day
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.inputs.dates import next_midnight
from pipeline.jobs import export
from pipeline.jobs.audit import audit
from pipeline.jobs.dailies import days_from
from pipeline.settings import ExportSettings, Settings
from pipeline.store import files
from pipeline.store.store import Store
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import stock
from tests.helpers.manual import code_block
from tests.helpers.serving import other_puzzle
from tests.helpers.tables import table

DAY = timedelta(days=1)


def read(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def test_past_solutions_stay_up_and_the_index_tells_the_day(speedfrog, tmp_path):
    today, out = Settings().day(), tmp_path / "public"
    stock(tmp_path / "data", days_from(today - DAY, 3))
    speedfrog("puzzle", "export", "--out", out, "--solutions-past")
    assert "solution" in read(out, today - DAY) and "solution" in read(out, today - DAY)["sudokus"][0]
    assert "solution" not in (out / f"{today}.json").read_text()
    index = read(out, "index")
    assert (index["days"], index["today"]) == ([str(today - DAY), str(today)], str(today))
    midnight = datetime.fromisoformat(index["next_at"]).astimezone(ZoneInfo("Europe/Berlin"))
    assert midnight.replace(tzinfo=None).isoformat() == f"{today + DAY}T00:00:00"
    schema = read(out, "schema")
    jsonschema.validate(
        index, {"$ref": "#/$defs/index"} | {key: schema[key] for key in ("$defs", "properties")}
    )
    speedfrog("puzzle", "export", "--out", out, "--solutions-past", "--solutions", code=2)


def test_midnight_follows_summer_time():
    ends = [next_midnight(date(2027, 3, day), "Europe/Berlin").isoformat() for day in (27, 28)]
    assert ends == ["2027-03-28T00:00:00+01:00", "2027-03-29T00:00:00+02:00"]


def test_a_night_exports_but_never_a_day_to_come(nights, tmp_path):
    export = ExportSettings(out=(out := tmp_path / "public"))
    nights.run(ahead=-1)
    assert nights.run(ahead=2, export=export).export == out
    assert read(out, "index")["days"] == [str(nights.today - DAY), str(nights.today)]
    assert ["solution" in file.read_text() for file in sorted(out.glob("2*.json"))] == [True, False]


def test_one_command_fills_a_span_with_every_daily(speedfrog, tmp_path):
    data = stock(tmp_path / "data", days := days_from(date(2020, 12, 30), 4))
    for folder in ("sudokus", "manifest/sudokus"):  # as if the store had never had any
        shutil.rmtree(data / folder)
    speedfrog("puzzle", "generate", "--from", days[0], "--days", 4, "--seed", "secret", "--ray", "off")
    assert table(data, "sudokus").groupby("date").size().to_dict() == dict.fromkeys(days, 6)
    assert not list(data.glob("matches/*")) and audit(Store(data)).problems == []


def test_a_day_is_read_from_disk_once_and_again_when_it_changes(tmp_path, monkeypatch):
    data, opened, open_file = stock(tmp_path, [day := date(2020, 1, 1)]), [], pq.ParquetFile
    monkeypatch.setattr(
        pq, "ParquetFile", lambda file, **more: opened.append(file) or open_file(file, **more)
    )
    site.day(data, day)["frogs"].clear()
    assert [len(site.day(data, day)["frogs"]) for _ in range(9)] == [6] * 9 and len(opened) == 2
    with Store(data).writing("test") as writer:
        writer.replace(PUZZLES, [writer.rows(PUZZLES, day, day)[0] | {"par": 14}], ["date"])
    assert site.day(data, day)["par"] == 14


@pytest.mark.parametrize("library", ["pandas", "polars", "duckdb"])
def test_the_recipes_read_mixed_columns_while_a_file_is_replaced(tmp_path, monkeypatch, library):
    data = stock(tmp_path / "data", [date(2020, 1, 1), date(2021, 1, 1)])
    old = data / "puzzles/2020.parquet"
    pq.write_table(pq.read_table(old).drop_columns("par"), old)  # as if a later release had added it
    monkeypatch.chdir(tmp_path)
    exec(code_block("data/README.md", f"import {library}"), names := {})

    def pars():
        rows = names["read"]("puzzles")
        rows = rows.to_arrow_table() if library == "duckdb" else pa.table(rows)
        return sorted(rows["par"].to_pylist(), key=bool)

    # A read while the draft is on disk, as it stays after a kill, and one after it has replaced the file.
    seen, fsync = [], files.os.fsync
    monkeypatch.setattr(files.os, "fsync", lambda handle: (seen.append(pars()), fsync(handle)))
    with Store(data).writing("test") as writer:
        writer.add(PUZZLES, [{"date": date(2021, 1, 2), "par": 16}])
    assert (seen[0], seen[-1]) == ([None, 15], [None, 15, 16])
    assert sorted(file.name for file in (data / "puzzles").iterdir()) == ["2020.parquet", "2021.parquet"]


@pytest.mark.skipif(not shutil.which("rclone"), reason="there is no rclone on PATH")
def test_the_rclone_recipe_publishes(nights, tmp_path):
    nights.run(export=ExportSettings(out=tmp_path / "public"))
    script = code_block("docs/operating.md", "rclone").replace("site:", "remote/")
    env = {"PATH": "/usr/bin:/bin:/usr/local/bin", "RCLONE_CONFIG": str(tmp_path / "rclone.conf")}
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, check=True, capture_output=True)
    assert read(tmp_path / "remote/puzzles", "index")["days"] == [str(nights.today)]
    assert read(tmp_path / "remote/puzzles", nights.today) == read(tmp_path / "public", nights.today)


def test_the_units_watch_publish_and_outlive_a_killed_worker():
    units = {file.name: file.read_text() for file in (ROOT / "configs").glob("speedfrog*")}
    assert all(word in units["speedfrog.service"] for word in ("OOMPolicy=continue", "MPLCONFIGDIR="))
    assert "OnCalendar=*:00/15" in units["speedfrog-publish.timer"]
    runners = [unit for unit in units.values() if "\nUser=speedfrog" in unit]
    assert len(runners) == 5 and all("EnvironmentFile=-/etc/speedfrog.env" in unit for unit in runners)
    for name in ("speedfrog", "speedfrog-publish", "speedfrog-status", "speedfrog-audit"):
        assert "OnFailure=speedfrog-alert@%n.service" in units[f"{name}.service"] and f"{name}.timer" in units
    assert "speedfrog-alert@.service" in units


def test_crons_logs_are_private_and_the_export_is_not(tmp_path):
    (program := tmp_path / ".venv/bin/speedfrog").parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\ntouch "$1.made"\n')
    program.chmod(0o755)
    for line in (ROOT / "configs/speedfrog.cron").read_text().splitlines():
        if not line.startswith("#"):
            job = line.split(maxsplit=5)[5].replace("/srv/speedfrog", str(tmp_path))
            subprocess.run(["sh", "-c", job], check=True, umask=0o022)
    assert [file.stat().st_mode & 0o777 for file in tmp_path.glob("*.log")] == [0o600] * 3
    assert all((tmp_path / f"{name}.made").stat().st_mode & 0o004 for name in ("nightly", "puzzle"))


def test_damaged_sudokus_cost_the_export_nothing_else(tmp_path):
    data, out = stock(tmp_path / "data", [first := date(2020, 1, 1), first + DAY]), tmp_path / "public"
    site.export(data, out, first)
    sudokus = read(out, first)["sudokus"]
    (data / "sudokus/2020.parquet").write_text("cut")
    for _ in range(2):
        with pytest.raises(RunFailed, match=r"sudokus/2020\.parquet is damaged"):
            site.export(data, out, solutions_past=True)
        old, new = read(out, first), read(out, first + DAY)
        assert old["sudokus"] == sudokus and "solution" in old and "damaged" not in old
        assert (new["par"], new["sudokus"], new["damaged"]) == (15, [], ["sudokus"])
    jsonschema.validate(new, read(out, "schema"))


@pytest.mark.parametrize("forgotten", ["data/.open-day", "public/index.json"])
def test_the_exported_day_never_turns_back(tmp_path, monkeypatch, forgotten):
    today, out = Settings().day(), tmp_path / "public"
    data = stock(tmp_path / "data", [today, today + DAY])
    with monkeypatch.context() as patch:
        patch.setattr(export, "today", lambda _: today + DAY)
        site.export(data, out, today + DAY, solutions_past=True)
    (tmp_path / forgotten).unlink()
    assert site.export(data, out, solutions_past=True) == [today, today + DAY]
    assert read(out, "index")["today"] == str(today + DAY) and "solution" in read(out, today)


@pytest.mark.parametrize("later", [0, 1])
def test_a_new_store_never_replaces_the_sites_puzzles(tmp_path, later):
    site.export(stock(tmp_path / "data", [day := date(2020, 1, 1)]), out := tmp_path / "public")
    before = {file: file.read_text() for file in out.iterdir()}
    with Store(tmp_path / "new").writing("test") as writer:
        writer.add(PUZZLES, [other_puzzle(day + later * DAY), other_puzzle(day + 2 * DAY)])
    with pytest.raises(RunFailed, match="mount its disk"):
        site.export(tmp_path / "new", out)
    assert {file: file.read_text() for file in out.iterdir()} == before


def test_only_an_edit_changes_a_published_puzzle(tmp_path):
    data, out = stock(tmp_path / "data", days := days_from(date(2020, 1, 1), 3)), tmp_path / "public"
    site.export(data, out, days[1])
    published, other = read(out, days[0])["id"], other_puzzle(days[0])
    with Store(data).writing("test") as writer:
        writer.replace(PUZZLES, [other], PUZZLES.key)
        replace_day(writer, dict.fromkeys(PUZZLES.schema.names) | other_puzzle(days[1]), "set", None)
    with pytest.raises(RunFailed, match=r"2020-01-01\.json is left as it is"):
        site.export(data, out)
    assert [read(out, day)["id"] for day in days] == [published, other["id"], published]
