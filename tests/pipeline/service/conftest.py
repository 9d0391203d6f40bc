import os
import shutil
from contextlib import ExitStack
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


@pytest.fixture
def start(data):
    """Starts services on one data folder. Those that touch no table need not run on both databases."""
    with ExitStack() as running:
        yield lambda database=None, **settings: running.enter_context(Pond(data, database, **settings))


@pytest.fixture
def pond(start, database):
    return start(database)
