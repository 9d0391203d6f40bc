import os
import shutil
from datetime import timedelta

import pytest

from tests.helpers import postgres
from tests.helpers.known_puzzle import stock
from tests.helpers.serving import DAY, Pond


@pytest.fixture(scope="session")
def cluster():
    if not postgres.INITDB:
        assert not os.environ.get("NEEDS_POSTGRESQL"), "PostgreSQL is not installed"
        pytest.skip("needs PostgreSQL")
    with postgres.cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """A new one's URL, or None for the file in the data folder."""
    return request.getfixturevalue("cluster").new_database() if request.param == "postgresql" else None


@pytest.fixture(scope="session")
def stocked(tmp_path_factory):
    return stock(tmp_path_factory.mktemp("stocked"), [DAY + timedelta(n) for n in range(-1, 4)])


@pytest.fixture
def data(stocked, tmp_path):
    return shutil.copytree(stocked, tmp_path / "data")


class Starter:
    """Starts services on one data folder. Those that touch no table need not run on both databases."""

    def __init__(self, data):
        self._data, self.running = data, []

    def __call__(self, database=None, **settings):
        self.running.append(Pond(self._data, database, **settings).__enter__())
        return self.running[-1]

    def stop(self, pond):
        self.running.remove(pond)
        for follower in pond.followers:
            follower.cancel()
        pond.__exit__(None, None, None)


@pytest.fixture
def start(data):
    starter = Starter(data)
    yield starter
    for pond in starter.running[::-1]:
        starter.stop(pond)


@pytest.fixture
def pond(start, database):
    return start(database)
