"""The picture of a puzzle, as a browser draws it."""

import pytest

from engine.speedfrog.puzzle.puzzle import Challenge
from pipeline.games.speedfrog.drawing import puzzle_svg

CHALLENGE = Challenge.from_id("sf1152wszgwy40qjsse1kk8b68h1rj55r")
CAPTIONS = """() => [...document.querySelectorAll("svg > text")].map(text => {
    const box = text.getBBox(), width = text.ownerSVGElement.viewBox.baseVal.width;
    return [text.textContent, box.x >= 0 && box.x + box.width <= width];
})"""


@pytest.mark.parametrize(
    "title", ["The long way round the sleeping frogs " * 5, "W" * 200, "蛙の池" * 60], ids=len
)
def test_a_long_title_fits(browser, title):
    title = f"Wednesday, 2027-03-03: {title}"
    with browser.new_page() as page:
        page.set_content(puzzle_svg(CHALLENGE, title))
        *lines, _ = page.evaluate(CAPTIONS)
    assert all(fits for _, fits in lines)
    assert "".join(text for text, _ in lines).replace(" ", "") == title.replace(" ", "")
