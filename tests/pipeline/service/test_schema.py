"""Schemathesis makes up requests from /openapi.json, good and bad, and holds each answer against it."""

import os
from contextlib import suppress
from datetime import timedelta

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from pipeline.games.speedfrog.tables import PUZZLES
from pipeline.store.store import Store
from tests.helpers.rooms import open_room, send
from tests.helpers.serving import DAY, as_site, begin, fill_bank, finish, other_puzzle

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "6"))  # for each route and mode
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.mark.parametrize(
    "database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.drill)], indirect=True
)
def test_no_request_gets_a_500_or_an_answer_off_the_schema(pond):
    with Store(pond.data).writing("test") as writer:  # hints on this one take no time
        writer.replace(PUZZLES, [other_puzzle(day) for day in (DAY, DAY - timedelta(1))], ["date"])
    pond.post("/v1/days/today/attempts", "al", moves="14-6")
    finished = finish(pond, "al", begin(pond, "al"))
    room, over = open_room(pond, "al", "bo"), open_room(pond, "al", "bo")
    for who in ("al", "bo"):
        send(pond, who, over, "leave")
    contest = open_room(pond, "al", "bo", game="sudoku")
    known = {
        "/v1/days": [{"day": day} for day in ("today", "2027-03-26", str(DAY))],
        "/v1/games": [{"id": begin(pond, "al")["id"]}, {"id": finished["id"]}],
        "/v1/sudoku": [{"id": pond.post("/v1/sudoku/contests", "al", 201)["id"]}],
        "/v1/rooms": [{"id": one["id"]} for one in (room, contest, over)],
        "/v1/rooms/{id}/events": [{"id": over["id"]}],  # the stream of a running game never ends
        "/v1/practice": [{"id": id} for id in fill_bank(pond.data, 2)],
        "/v1/admin": [{"player": pond.get("/v1/players/me", "cy")["player"]}],
    }
    schema = schemathesis.openapi.from_dict(closed(pond.get("/openapi.json")))
    operations = sorted(
        (result.ok() for result in schema.get_all_operations()), key=lambda one: one.method == "delete"
    )
    assert len(operations) > 25
    for operation in operations:
        with suppress(Unsatisfiable):  # a route that takes nothing has no bad request
            fuzz(pond, operation, GenerationMode.NEGATIVE, known)
        fuzz(pond, operation, GenerationMode.POSITIVE, known)


def closed(document):
    """In this copy, an answer may have no key that its schema leaves out."""
    for schema in document["components"]["schemas"].values():
        schema.setdefault("additionalProperties", False)
    return document


def fuzz(pond, operation, mode, known):
    sent = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(operation.as_strategy(generation_mode=mode))
    def ask(case):
        # Made-up ids and days all end in 404, so most requests get real ones.
        if case.path_parameters and len(sent) % 4 != 3:
            real = known.get(case.path) or known["/".join(case.path.split("/")[:3])]
            case.path_parameters = real[len(sent) % len(real)]
        keys = case.as_transport_kwargs(base_url="http://testserver", headers=as_site("al"))
        body = {"json": keys["json"]} if "json" in keys else {"content": keys.get("data") or None}
        answer = pond.client.request(
            keys["method"], keys["url"], params=keys["params"], headers=keys["headers"], **body
        )
        sent.append(answer.status_code)
        case.validate_response(answer, checks=CHECKS)

    ask()
