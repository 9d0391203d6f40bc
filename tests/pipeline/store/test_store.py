import shutil
import threading
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pipeline.errors import RunFailed
from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.games.sudoku.tables import SUDOKUS
from pipeline.jobs.audit import audit
from pipeline.jobs.tournament import plan_tournament
from pipeline.rating.pools import rate_pools
from pipeline.settings import TournamentSettings
from pipeline.store import games as stored_games
from pipeline.store.files import Damaged, NewerFormat, read_rows, write_rows
from pipeline.store.games import GameLog
from pipeline.store.schemas import MATCHES, SEATS
from pipeline.store.store import Store
from pipeline.tournament.rows import to_rows
from tests.helpers.command import ROOT
from tests.helpers.tables import results, table

FORMAT_1 = ROOT / "tests/cases/format-1"


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "data")


def test_a_store_of_format_1_opens_whole_and_grows(speedfrog, data):
    before = results(data)
    checked = audit(Store(data), prove=True)
    assert checked.problems == []
    assert set(checked.checked) == {
        "puzzles",
        "sudokus",
        "tournaments",
        "matches",
        "ratings",
        "runs",
        "solos",
    }
    assert [pool.games for pool in rate_pools(Store(data), "greedy")] == [6, 4, 2]
    speedfrog("tournament", "--name", "new", "--bot", "greedy", "--openings", 1, "--ray", "off")
    speedfrog("report")
    after = results(data)
    assert all(set(before[name]) <= set(after[name]) for name in ("puzzles", "sudokus", "matches", "seats"))


def test_a_newer_format_is_refused_by_name(speedfrog, data):
    file = next((data / "puzzles").iterdir())
    pq.write_table(pq.read_table(file).replace_schema_metadata({"speedfrog.format": "7"}), file)
    with pytest.raises(NewerFormat, match="format version 7"):
        Store(data).read(PUZZLES)
    (data / "format").write_text("7\n")
    assert "format version 7" in speedfrog("nightly", code=1).stderr
    assert not (data / ".claims").exists()


def test_a_stored_row_is_never_replaced_by_adding(data):
    before = results(data)
    with Store(data).writing("test") as writer:
        writer.add(PUZZLES, [row | {"par": 1} for row in writer.read(PUZZLES).to_pylist()])
    assert results(data) == before


def test_a_column_that_a_file_lacks_reads_as_null(tmp_path):
    write_rows(tmp_path / "old.parquet", PUZZLES, pa.table({"date": [date(2027, 1, 1)], "par": [12]}))
    assert read_rows(tmp_path / "old.parquet", PUZZLES, ["par", "id"]).to_pylist() == [
        {"par": 12, "id": None}
    ]


def test_a_flipped_bit_is_noticed(data):
    file = data / "matches/000001.parquet"
    seed = pq.read_metadata(file).row_group(0).column(MATCHES.schema.names.index("seed"))
    raw = bytearray(file.read_bytes())
    raw[seed.data_page_offset - 3] ^= 1  # in a value that no replay would contradict
    file.write_bytes(raw)
    with pytest.raises(Damaged, match="000001"):
        read_rows(file, MATCHES)


@pytest.mark.parametrize(
    ("kind", "column", "change", "problem"),
    [
        (PUZZLES, "solution", lambda moves: moves[:-1], "solution"),
        (PUZZLES, "computer_solution", lambda moves: [[0, 1], *moves[1:]], "computer_solution"),
        (PUZZLES, "par", lambda par: par - 1, "id"),
        (PUZZLES, "frogs", lambda _: None, ""),
        (SUDOKUS, "solution", lambda grid: grid[::-1], ""),
        (MATCHES, "moves", lambda moves: moves[:-1], "does not replay"),
        (MATCHES, "moves", lambda moves: [[60, 61], *moves[1:]], "turn 1"),
        (MATCHES, "rounds", lambda rounds: rounds + 1, "stored one in rounds"),
        (SEATS, "place", lambda place: place + 1, "stored one in seats"),
    ],
)
def test_audit_names_the_file_of_a_wrong_row(data, kind, column, change, problem):
    file = Store(data).files(kind)[0]
    rows = read_rows(file, kind).to_pylist()
    rows[-1][column] = change(rows[-1][column])
    write_rows(file, kind, pa.Table.from_pylist(rows, kind.schema))
    assert any(str(file) in found and problem in found for found in audit(Store(data)).problems)


def test_a_later_releases_column_is_never_dropped(data):
    file = data / "puzzles/2027.parquet"
    rows = pq.read_table(file)
    pq.write_table(rows.append_column("charm", rows["par"]), file)
    with Store(data).writing("test") as writer, pytest.raises(RunFailed, match="column 'charm'"):
        writer.add(PUZZLES, [writer.read(PUZZLES).to_pylist()[0] | {"date": date(2027, 12, 1)}])


def test_pandas_never_sees_a_row_twice_or_not_at_all(tmp_path, monkeypatch):
    monkeypatch.setattr(stored_games, "VOLUME_BYTES", 30_000)
    plan = plan_tournament(TournamentSettings(name="t", bots=["greedy"]), None)
    batches = [to_rows("t", plan.game, list(plan.play([number]))) for number in range(120)]
    with Store(tmp_path).writing("test") as writer:
        log = GameLog(writer)

        def write(batches):
            for batch in batches:
                log.add(batch)
                log.save()

        write(batches[:1])
        writing = threading.Thread(target=write, args=[batches[1:]])
        writing.start()
        counts = [0]
        while writing.is_alive():
            numbers = pd.read_parquet(tmp_path / "matches").number
            assert numbers.is_unique and set(range(counts[-1])) <= set(numbers)
            assert set(numbers) <= set(pd.read_parquet(tmp_path / "seats").number)
            counts.append(len(numbers))
    assert len(set(counts)) > 3
    assert list(table(tmp_path, "matches").number) == list(range(120))
