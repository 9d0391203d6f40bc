"""Nights of a few hundredths of a second, for tests of all that is around the games.

They have Sudokus but no pond puzzle, and the toy game's tournament. The store and the jobs are the real ones.
"""

from datetime import UTC, datetime, timedelta
from itertools import cycle

import pytest

from pipeline.health import judge_health
from pipeline.jobs import nightly
from pipeline.jobs.audit import audit
from pipeline.report.pages import Report
from pipeline.settings import NightlySettings, Settings, TournamentSettings
from pipeline.store import runs
from pipeline.store.store import Store

_MILLISECONDS = cycle(range(1000))  # so that no two runs of this process begin at once
TOY = TournamentSettings(name="toy", game="pebbles", bots=("greedy", "random"), openings=3)
BROKEN = TournamentSettings(name="broken", game="pebbles", bots=("nobody",))


class QuickNights:
    def __init__(self, data, monkeypatch):
        self.data, self.store, self._patch = data, Store(data), monkeypatch
        self.settings = Settings(data=data, ray="off", nightly=NightlySettings(days=4), tournaments=(TOY,))
        self.today = self.settings.day()

    def without_report(self):
        self._patch.setattr(nightly, "write_report", lambda reader, *_: Report(self.data, reader.damage))
        self._patch.setattr(nightly, "refresh_health", lambda *_, **__: None)
        return self

    def run(self, ahead=0, clock=timedelta(), **changes):
        """A night for the date that is so many days `ahead`, under a `clock` that is so far ahead."""
        night = nightly.Night(self.today + timedelta(days=ahead))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                runs,
                "_now",
                lambda: datetime.now(UTC).replace(microsecond=1000 * next(_MILLISECONDS)) + clock,
            )
            nightly.run_nightly(self.settings.model_copy(update=changes), night)
        return night

    def health(self, **options):
        return judge_health(self.store, self.settings, **options)

    def problems(self, **options):
        return "\n".join(self.health(**options).problems)

    def audit(self):
        return "\n".join(audit(self.store).problems)
