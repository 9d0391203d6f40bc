"""`status` never says that all is well when it is not."""

import shutil
import sys
from datetime import timedelta

import pytest

from engine.errors import BadInput
from pipeline.errors import RunFailed
from pipeline.games.registry import GAMES
from pipeline.jobs.accept import accept_new_secret
from pipeline.jobs.tournament import run_tournament
from pipeline.jobs.work import recording
from pipeline.settings import TournamentSettings
from pipeline.store.schemas import RUNS
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import stock
from tests.helpers.quick_night import BROKEN, TOY
from tests.helpers.tables import table

HOUR = timedelta(hours=1)


def test_a_dead_timer_shows_in_the_age_of_the_last_good_night(nights):
    nights.run(clock=-35 * HOUR)
    assert nights.problems() == ""
    nights.run(clock=-37 * HOUR)
    run_tournament(nights.settings, TOY)  # which is no night
    assert "the last good night ended 37 hours ago" in nights.problems()


def test_under_a_date_a_night_is_as_old_as_its_own_date(nights):
    nights.run(clock=-1000 * HOUR)
    assert nights.problems(today=nights.today + 24 * HOUR, age_by_date=True) == ""
    assert "2 days before" in nights.problems(today=nights.today + 48 * HOUR, age_by_date=True)


def test_the_commands_max_age(speedfrog, nights, tmp_path):
    stock(nights.data, [nights.today + 24 * HOUR * n for n in range(4)])
    assert speedfrog("status", "--json").rows[0]["last_good_night"] is None  # no night, no age
    nights.run(clock=-40 * HOUR, seed="secret", tournaments=())
    assert "40 hours ago" in speedfrog("status", code=1).stdout
    speedfrog("status", "--max-age", 41)
    assert "max_age" in speedfrog("status", "--max-age", "nan", code=2).stderr


def test_the_later_run_counts_whatever_the_clocks_said(nights):
    nights.run(ahead=3, clock=72 * HOUR)
    assert "the clock is or was wrong" in nights.problems()
    with pytest.raises(RunFailed):
        nights.run(tournaments=(BROKEN,))
    assert "failed: tournament broken" in nights.problems()
    nights.run()
    assert nights.problems() == ""


def test_a_run_that_died_is_a_problem_even_beside_one_at_work(nights):
    nights.run()
    with recording("tournament", nights.settings, nights.today) as writer:
        assert (nights.health().last_run["status"], nights.problems()) == ("running", "")
        writer.replace(RUNS, [nights.health().last_good_night | {"status": "running"}], RUNS.key)
        assert "did not end: it was killed" in nights.problems()


@pytest.mark.parametrize("typo", ["[nightly]\ndasy = 3", "[nightly", 'timezone = "Mars/Olympus"'])
def test_a_night_refused_for_its_settings_is_listed_and_recorded(speedfrog, nights, tmp_path, typo):
    nights.run()
    (tmp_path / "night.toml").write_text(typo)
    (failure,) = speedfrog("nightly", "--config", "night.toml", "--data", "data", "--json", code=2).rows[0][
        "failures"
    ]
    assert "night.toml" in failure and failure in nights.problems()
    assert "Needs a look" in (nights.data / "report/index.html").read_text()
    nights.run()
    assert list(table(nights.data, "runs").sort_values("sequence").status) == ["ok", "failed", "ok"]


def test_a_night_does_all_its_work_beside_a_tournament(nights):
    with recording("tournament", nights.settings, nights.today, claim="the tournament 'toy'"):
        night = nights.run()
        assert len(night.new_days["sudokus"]) == 4 and night.tournaments[f"toy-{nights.today}"].played == 6
        run_tournament(nights.settings, TOY.model_copy(update={"name": "other"}))
        with pytest.raises(RunFailed, match="'toy' is locked by speedfrog tournament"):
            run_tournament(nights.settings, TOY)
    assert nights.problems() == nights.audit() == ""


def test_a_night_that_is_stuck_holds_up_only_its_own_date(nights):
    with recording("nightly", nights.settings, nights.today, claim=f"the night of {nights.today}"):
        with pytest.raises(RunFailed, match="locked by speedfrog nightly"):
            nights.run()
        assert nights.run(ahead=1).new_days["sudokus"]
    assert list(table(nights.data, "runs").status) == ["ok", "ok"]


@pytest.mark.parametrize("known_by", ["fingerprint", "days"])
@pytest.mark.parametrize("secret", ["3fa", "f" * 64, "", None], ids=["cut", "another", "empty", "gone"])
def test_no_puzzle_comes_from_a_wrong_secret_until_it_is_accepted(nights, secret, known_by):
    nights.run()
    file = nights.store.secret_file
    right = file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600 and right.strip() not in table(nights.data, "runs").to_csv()
    if known_by == "days":
        (nights.data / "secret.fingerprint").unlink()
    assert nights.problems() == ""
    file.unlink() if secret is None else file.write_text(secret)
    assert "the secret" in nights.problems()
    with pytest.raises(RunFailed, match="accept secret"):
        nights.run(ahead=1)
    assert table(nights.data, "sudokus").date.nunique() == 4

    if secret in ("3fa", ""):
        with pytest.raises(BadInput, match="can be guessed"):
            accept_new_secret(nights.settings)
        file.unlink()
    accept_new_secret(nights.settings)
    assert len(nights.run(ahead=1).new_days["sudokus"]) == 1
    assert nights.problems() == "" and file.read_text() != right


def test_a_bot_that_fails_in_every_game_is_named(nights):
    def play(name, habit):
        bot = f"mine=ccp:{sys.executable} {ROOT}/tests/pipeline/ccp/misbehaving.py {habit}"
        run_tournament(nights.settings, TournamentSettings(name=name, bots=("greedy", bot), openings=1))

    nights.run()
    GAMES["speedfrog"] = "pipeline.games.speedfrog.plugin"
    play("first", "exits")
    assert "the bot 'mine' failed in every game" in nights.problems() and "greedy" not in nights.problems()
    play("mended", "behaves")
    assert "mine" not in nights.problems()


@pytest.mark.parametrize("stray", ["sudokus/{}.parquet.bak", "sudokus/Thumbs.db", "sudokus/{} (1).parquet"])
def test_a_stray_is_named_and_is_no_data(nights, stray):
    nights.run()
    file = nights.data / stray.format(nights.today.year)
    shutil.copy(nights.data / f"sudokus/{nights.today.year}.parquet", file)
    assert f"{file} is a stray" in nights.problems() and f"{file} is a stray" in nights.audit()
    assert len(nights.run(ahead=1).new_days["sudokus"]) == 1
