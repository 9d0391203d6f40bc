"""The page's files and texts, without a browser."""

import json
import re

import pytest

from engine.speedfrog.bots.levels import BOTS
from engine.speedfrog.puzzle.generate.themes import DESCRIBED, PROVEN
from engine.speedfrog.referee import END_REASONS
from engine.sudoku.bots import MODELS
from engine.sudoku.grid import LEVELS
from engine.sudoku.words import LANGUAGES
from pipeline.games.sudoku.themes import THEMES
from pipeline.play.refusals import STATUS
from pipeline.service.page.files import STATIC

TEXTS = {code: json.loads((STATIC / f"texts/{code}.json").read_text("utf-8")) for code in LANGUAGES}
CODE = "\n".join(file.read_text("utf-8") for file in STATIC.rglob("*.js"))


def test_both_languages_have_the_same_keys_forms_and_values():
    def shape(entry):
        if isinstance(entry, dict):
            return {form: shape(text) for form, text in entry.items()}
        assert entry.strip()
        return set(re.findall(r"\{\w+\}", entry))

    assert shape(TEXTS["en"]) == shape(TEXTS["de"])


def test_every_key_in_the_code_has_a_text_and_every_text_is_used():
    calls = " ".join(re.findall(r"\bt\(((?:[^(),]|\([^()]*\))*)", CODE))
    written = set(re.findall(r'"([a-z_.]+)"', calls))
    assert len(written) > 150
    assert written - set(TEXTS["en"]) == set()
    built = re.findall(r"`([a-z_.]+[._])\$\{", CODE)
    built += [f"{kind}." for kind in [*re.findall(r'named\("([a-z.]+)"', CODE), "idea", "difficulty"]]
    assert [key for key in TEXTS["en"] if key not in written and not key.startswith(tuple(built))] == []


def test_everything_that_the_service_names_has_a_text(start):
    pond = start()
    choices = pond.get("/v1/rules")["choices"]
    names = {
        "refused": STATUS,
        "end": END_REASONS[1:],
        "bot": [name for name in [*BOTS, *MODELS] if not name.startswith("level")],
        "level": LEVELS,
        "theme": THEMES,
        "idea": [*DESCRIBED, *PROVEN],
        "rule": choices,
        **{
            f"rule.{rule}": [str(value).lower() for value in values if type(value) is not int]
            for rule, values in choices.items()
        },
    }
    wanted = {f"{kind}.{name}" for kind, all_names in names.items() for name in all_names}
    assert wanted - set(TEXTS["en"]) == set()


def test_the_german_has_the_original_games_words():
    german = json.dumps(TEXTS["de"], ensure_ascii=False)
    words = (
        "Sippe Seerose Zacke Schritt Sprung Sprungkette Tagesrätsel Tagesliste Rat Zurück Aussetzen Restweg"
    )
    for word in [*words.split(), "schlafenden Frösche", "Bedenkzeit", "Tisch", "Partie", "Bestenliste"]:
        assert word in german
    assert re.findall(r"\b(?:Clans?|Bl[aä]tt\w*|Tipp|[Pp]assen|Raum|Solospiele?)\b", german) == []


def test_no_text_can_become_markup():
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|\beval\(", CODE)


def test_all_that_the_page_links_is_sent_under_a_strict_policy(start):
    client = start().client
    frame = client.get("/")
    links = re.findall(r'(?:href|src)="([^"#]+)"', frame.text)
    assert "page/main.js" in links and frame.headers["content-type"].startswith("text/html")
    for answer in [frame, *(client.get(f"/{link}") for link in links)]:
        policy = answer.headers["content-security-policy"]
        assert answer.status_code == 200 and answer.headers["cache-control"] == "no-cache"
        assert policy.startswith("default-src 'none'") and not re.search(r"unsafe|\*|:", policy)
    assert "javascript" in client.get("/page/main.js").headers["content-type"]
    assert not [path for path in client.get("/openapi.json").json()["paths"] if path in "/page/icon.svg"]


@pytest.mark.parametrize("path", ["/", "/page/main.js", "/page/icon.svg"])
def test_the_page_can_be_turned_off(start, path):
    pond = start(page=False)
    pond.get(path, status="not_found")
    assert pond.get("/v1/days/today")["par"] == 15
