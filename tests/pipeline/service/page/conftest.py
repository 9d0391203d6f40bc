"""A browser costs much time, so a module's tests share one server and, where they can, an open tab."""

import shutil
from contextlib import ExitStack

import pytest

from tests.helpers.browsing import Site, Visitor


def unexpected(errors):
    """The console also has a line for each refused request, which the page itself reports."""
    return [line for line in errors if "Failed to load resource" not in line]


@pytest.fixture(scope="module")
def site(stocked, tmp_path_factory):
    with Site(shutil.copytree(stocked, tmp_path_factory.mktemp("site") / "data")) as running:
        yield running


@pytest.fixture
def own_site(data):
    """Starts a server that the test may stop, or whose clock it may set."""
    with ExitStack() as running:
        yield lambda folder=data, **settings: running.enter_context(Site(folder, **settings))


@pytest.fixture
def visit(browser, request):
    """Opens a new browser profile. Every visit ends with a look at the console."""
    visitors = []

    def visit(address="", device="mouse", site=None, **options):
        visitors.append(Visitor(browser, (site or request.getfixturevalue("site")).url, device, **options))
        return visitors[-1].open(address)

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [line for visitor in visitors for line in unexpected(visitor.errors)] == []


@pytest.fixture(scope="module")
def regulars():
    return {}


@pytest.fixture
def play(browser, site, regulars):
    """As `visit`, in a tab that is open already."""

    def play(address="", device="mouse"):
        if device in regulars:
            return regulars[device].start_afresh(address)
        regulars[device] = Visitor(browser, site.url, device)
        return regulars[device].open(address)

    yield play
    for visitor in regulars.values():
        for tab in visitor.context.pages[1:]:
            tab.close()
        errors, visitor.errors[:] = visitor.errors[:], []
        assert unexpected(errors) == []
