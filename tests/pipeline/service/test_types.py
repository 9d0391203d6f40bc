"""The description at /openapi.json as a TypeScript client sees it, and bodies that are far off it."""

import json
import subprocess

import pytest
from fastapi.exceptions import RequestValidationError

from pipeline.service import problems
from tests.helpers.command import ROOT
from tests.helpers.rooms import open_room, send
from tests.helpers.serving import act, as_site, begin

TOOLS = ROOT / "configs/js/node_modules/.bin"
CLIENT = """
import type { components } from "./api";
type S = components["schemas"];

export const game: S["NewGameBody"] = { rules: { frogs: 6 } };
export const room: S["NewRoomBody"] = { game: "sudoku", rules: { players: 3 } };
export const empty: [S["NewRoomBody"], S["MovesBody"], S["NewContestBody"]] = [{}, {}, {}];
// @ts-expect-error
export const misspelt: S["NewGameBody"] = { rules: { forgs: 6 } };
// @ts-expect-error
export const misspeltInRoom: S["NewRoomBody"] = { rules: { forgs: 6 } };
// @ts-expect-error
export const noChoice: S["NewGameBody"] = { rules: { jumps: "far" } };
export const themes = (day: S["DayKeys"]): string[] | undefined => day.themes;
export const date = (stats: S["DayStats"]): string => stats.date;
export const frogs = (view: S["GameView"]): 6 | 10 => view.rules.frogs;
"""


@pytest.mark.drill
@pytest.mark.skipif(not (TOOLS / "tsc").exists(), reason="needs the tools that `make lint-js` installs")
def test_real_answers_have_the_generated_types(start, tmp_path):
    pond = start()
    pond.solve("al")
    game = act(pond, "al", begin(pond, "al"), "resign")
    room = open_room(pond, "al", "bo")
    answers = [
        ("GameView", game),
        ("RoomView", room),
        ("RoomView", send(pond, "al", room, "leave")),
        ("RoomView", open_room(pond, "al", "bo", game="sudoku")),
        ("ContestView", pond.post("/v1/sudoku/contests", "al", 201, players=["Al", "easy"])),
    ]
    document = pond.get("/openapi.json")
    for path, methods in document["paths"].items():
        answer = methods.get("get", {}).get("responses", {}).get("200", {}).get("content", {})
        if "application/json" in answer and "{" not in (path := path.replace("{day}", "today")):
            name = answer["application/json"]["schema"]["$ref"].rpartition("/")[2]
            if (got := pond.client.get(path, headers=as_site("al"))).status_code != 404:
                answers.append((name, got.json()))
    answers.append(("DayKeys", pond.get("/v1/days/yesterday")))
    assert len(answers) > 20
    # TypeScript refuses a literal with a missing key, and one with a key too many.
    literals = (
        f'export const a{n}: S["{name}"] = {json.dumps(keys)};\n' for n, (name, keys) in enumerate(answers)
    )
    (tmp_path / "client.ts").write_text(CLIENT + "".join(literals))
    (tmp_path / "api.json").write_text(json.dumps(document))
    for tool, *arguments in (
        ["openapi-typescript", "api.json", "-o", "api.ts"],
        ["tsc", "--strict", "--noEmit", "--lib", "es2022", "client.ts"],
    ):
        ran = subprocess.run([TOOLS / tool, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr


def test_a_large_wrong_body_is_refused_at_its_first_errors(start, monkeypatch):
    pond, counts, refusal = start(), [], problems._refusal

    def counting(error):
        if isinstance(error, RequestValidationError):
            counts.append(len(error.errors()))
        return refusal(error)

    monkeypatch.setattr(problems, "_refusal", counting)
    many_keys = {str(number): [] for number in range(5_000)}
    document = pond.get("/openapi.json")
    models = set()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            schema = (
                operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
            )
            if not schema or (model := schema.get("anyOf", [schema])[0]["$ref"].rpartition("/")[2]) in models:
                continue
            models.add(model)
            wrong = [[1.5] * 15_000, [[None] * 12_000], many_keys, [many_keys]]
            keys = document["components"]["schemas"][model]["properties"]
            for body in [many_keys, *({key: value} for key in keys for value in wrong)]:
                answer = pond.client.request(
                    method, path.replace("{day}", "today"), headers=as_site("al"), json=body
                )
                assert answer.status_code == 422 and max(counts, default=0) < 100, (path, list(body)[:1])
    assert len(models) > 12
    detail = pond.post("/v1/days/today/moves", None, "invalid", moves=[[14, 6], [14, None]])["detail"]
    assert detail == "moves.1.1: Input should be a valid integer"
