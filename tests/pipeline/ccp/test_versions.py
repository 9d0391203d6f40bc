"""Two versions of a bot are never rated as one in silence."""

import shutil
import sys

import pytest

from pipeline.errors import RunFailed
from pipeline.jobs.tournament import plan_tournament, run_tournament
from pipeline.settings import Settings, TournamentSettings
from tests.helpers.outside_bots import EXAMPLE, script


@pytest.fixture
def folder(tmp_path):
    """A bot whose first script only starts the rest."""
    (tmp_path / "brain").mkdir()
    shutil.copy(EXAMPLE, tmp_path / "brain/search.py")
    (tmp_path / "main.py").write_text("from brain import search\n")
    (tmp_path / "run.sh").write_text(f'exec {sys.executable} -S -B "$(dirname "$0")/main.py"\n')
    return tmp_path


def asked(bot, name="t"):
    return TournamentSettings(name=name, bots=[bot, "greedy"], openings=1, frogs=6)


def planned(bot):
    return plan_tournament(asked(bot), None).introduced()


def edit(file):
    file.write_text(file.read_text() + "# edited\n")


@pytest.mark.parametrize("wrapped", [False, True])
def test_an_edited_module_makes_another_bot_and_an_unused_file_does_not(folder, wrapped):
    bot = f"mine=ccp:sh {folder}/run.sh" if wrapped else script("mine", folder / "main.py")
    first = planned(bot).bots[0].identity
    (folder / "notes.py").write_text("")
    assert planned(bot).bots[0].identity == first
    edit(folder / "brain/search.py")
    assert planned(bot).bots[0].identity != first


def test_an_edit_during_the_run_ends_it(folder):
    games = planned(script("mine", folder / "main.py")).play([0, 1])
    next(games)
    edit(folder / "brain/search.py")
    with pytest.raises(RunFailed, match=r"changed during the run.*search\.py"):
        next(games)


@pytest.mark.parametrize("weight", ["open(sys.argv[1]).read()", "__import__('random').random() * 100"])
def test_other_answers_are_warned_of_unless_the_bot_draws_lots(tmp_path, caplog, weight):
    (code := tmp_path / "bot.py").write_text(
        EXAMPLE.read_text().replace("centre = 10", f"centre = float({weight})")
    )
    for name, weights in (("a", "10"), ("b", "10"), ("c", "90")):
        assert "has changed" not in caplog.text
        (tmp_path / "weights").write_text(weights)
        run_tournament(
            Settings(data=tmp_path, ray="off"), asked(script("mine", code, tmp_path / "weights"), name)
        )
    assert ("otherwise than in the tournament 'a'" in caplog.text) == weight.startswith("open")
