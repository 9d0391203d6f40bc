import doctest
import re
from collections import Counter

import pytest

from tests.helpers.command import ROOT

SOURCES = [file for package in ("engine", "pipeline") for file in (ROOT / package).rglob("*.py")]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["python.md", "site.md", "analysis.md"])
def test_the_python_examples_run(page):
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert tried > 4 and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_no_class_name_is_used_twice():
    names = Counter(name for file in SOURCES for name in re.findall(r"^class (\w+)", file.read_text(), re.M))
    assert [name for name, count in names.items() if count > 1] == []
