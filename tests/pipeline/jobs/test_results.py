"""`puzzle stats` and `puzzle calibrate`, on simulated crowds."""

import tomllib
from datetime import UTC, date, datetime, timedelta

import pytest

from engine.errors import BadInput
from engine.speedfrog.puzzle.generate import calibration
from engine.speedfrog.puzzle.generate.players import GAVE_UP, move_counts
from pipeline.games.speedfrog.tables import ATTEMPTS
from pipeline.jobs.results import calibrate
from pipeline.settings import Settings
from pipeline.store.store import Store
from tests.helpers.known_puzzle import CHALLENGE, stock

DAYS = [date(2026, 3, 1) + timedelta(n) for n in range(2)]


def store_crowd(data, counts_by_day, **flags):
    rows = [
        {
            "date": day,
            "id": CHALLENGE.id,
            "player_id": f"{flags}{n}",
            "moves": moves,
            "assisted": False,
            "late": False,
        }
        | {"received": datetime(2026, 3, 1, tzinfo=UTC), "number": 1000 * len(flags) + n}
        | flags
        for day, counts in zip(DAYS, counts_by_day, strict=False)
        for n, moves in enumerate(counts)
        if moves != GAVE_UP
    ]
    with Store(data).writing("test") as writer:
        writer.add(ATTEMPTS, rows)


@pytest.mark.parametrize("skill", [0.6, 1.6])
def test_calibrate_finds_a_crowds_skill(tmp_path, monkeypatch, skill):
    monkeypatch.setattr(calibration, "MODEL_PLAYERS", 96)
    stock(tmp_path, DAYS)
    # Two in each crowd wander for hundreds of moves, and those with help all reach par.
    store_crowd(tmp_path, [[*move_counts(CHALLENGE.puzzle, skill, seed, 48), 300, 900] for seed in (1, 2)])
    store_crowd(tmp_path, [[15] * 200], assisted=True)
    fit = calibrate(Settings(data=tmp_path), DAYS[-1], 28, None)
    assert fit["low"] < skill < fit["high"] and fit["skill"] == pytest.approx(skill, abs=0.25)


def test_the_commands_print_the_figures_and_a_setting(tmp_path, speedfrog):
    data = stock(tmp_path / "data", DAYS)
    with pytest.raises(BadInput, match="needs at least 20 results"):
        calibrate(Settings(data=data), DAYS[-1], 28, None)
    store_crowd(data, [[15, 16, 17, 17], [500] * 20])
    [stats] = speedfrog("puzzle", "stats", DAYS[0], "--json").rows
    assert stats["histogram"] == {"15": 1, "16": 1, "17": 2}
    assert [stats[key] for key in ("players", "beat_computer", "reached_par", "win_rate")] == [4, 2, 1, None]
    assert "50%" in speedfrog("puzzle", "stats", DAYS[0]).stdout
    said = speedfrog("puzzle", "calibrate", "--days", 1).stdout
    assert tomllib.loads(said) == {"puzzles": {"skill": 0}} and "weaker than any" in said
