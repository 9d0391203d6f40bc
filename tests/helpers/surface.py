"""The public surface as a set of lines, each a thing that a program may rely on.

`python -m tests.helpers.surface` prints it. A release's lines are kept in `tests/cases/surface/`, and never
edited. `breaks.toml` there lists what was changed on purpose.
"""

import dataclasses
import inspect
import json
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import get_args

import pyarrow as pa
from pydantic import BaseModel
from typer.main import get_command

from engine import api
from pipeline import site
from pipeline.cli import app
from pipeline.games.registry import game_tables
from pipeline.service.problems import STATUS
from pipeline.settings import Settings
from pipeline.store import schemas
from tests.drills.night import nightly
from tests.helpers import forked
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, text
from tests.helpers.serving import OTHER as SMALL
from tests.helpers.serving import Pond

RELEASES = ROOT / "tests/cases/surface"
CHEAT = f"cheat=ccp:{sys.executable} {ROOT}/tests/pipeline/ccp/misbehaving.py cheats"
POSITION = '{"clans": [[60], [61, 63]]}'
PROGRESS = '{"givens": "0410010203010034", "grid": "2410010203010034"}'
DAY = "2027-03-01"  # of the store that the calls get
# A call for each shape of `--json` output: the command, its arguments and its standard input.
CALLS = [
    ("status", "", ""),
    ("audit", "", ""),
    ("ratings", "", ""),
    ("replay", "", ""),
    ("replay", f"duel-{DAY}-0", ""),
    ("replay", "solo.20270301.1", ""),
    ("tournament", "--name new --bot greedy --dry-run", ""),
    ("tournament", "--name new --bot greedy --bot random --openings 1 --ray off", ""),
    ("compare", "--counts 1,2,3,4,5", ""),
    ("compare", "greedy random --max-games 2 --ray off", ""),
    ("tune", "medium --game sudoku --param slips=0:100 --games 2 --batch 1 --ray off", ""),
    ("games", f"--tournament duel-{DAY}", ""),
    ("play", CHALLENGE.id, text(SOLUTION).replace(" ", "\n")),
    ("play", "--best", ""),
    ("play", ["--bot", CHEAT, "--seed", "1"], "111-102\n102-90\n90-79\n"),
    ("moves", "-", POSITION),
    ("perft", "--depth 1 --split", ""),
    ("hint", "- --bot greedy", POSITION),
    ("puzzle generate", f"--from {DAY} --ray off", ""),
    ("puzzle solve", "-", '{"frogs": [17, 56]}'),
    ("puzzle grade", SMALL.id, ""),
    ("puzzle hint", SMALL.id, ""),
    ("puzzle review", f"{SMALL.id} 14-16", ""),
    ("puzzle stats", DAY, ""),
    ("puzzle show", f"{DAY} --solution", ""),
    ("puzzle check", f"{DAY} 40-41", ""),
    ("puzzle ranking", f"{CHALLENGE.id} -", f"player,moves\nAda,{text(SOLUTION)}"),
    ("puzzle export", f"--out public --until {DAY} --solutions", ""),
    ("sudoku generate", "", ""),
    ("sudoku solve", "- --steps", "2413314242311300"),
    ("sudoku check", "-", PROGRESS),
    ("sudoku hint", "-", PROGRESS),
    ("sudoku fairness", "--contests 2", ""),
    ("bot list", "", ""),
    ("bot check", [CHEAT], ""),
    ("report", "", ""),
    ("accept losses", "", ""),
    ("accept secret", "", ""),
]
# Keys under these are users' names or values, not the product's.
OPEN_ENDED = ("split", "games", "faults")


def released():
    return {line for file in RELEASES.glob("*.txt") for line in file.read_text().splitlines()}


def broken_on_purpose():
    breaks = tomllib.loads((RELEASES / "breaks.toml").read_text())["breaks"]
    return {line for one in breaks for line in one.get("lines", ())}


def commands(command=None, name="speedfrog"):
    command = command or get_command(app)
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    needed = [arguments.index(p) if p in arguments else p.opts[0] for p in command.params if p.required]
    yield f"command {name} needs {needed}"
    for param in command.params:
        if param in arguments:
            yield f"command {name} argument {arguments.index(param)}"
            continue
        kind = "flag" if param.is_flag else "options" if param.multiple else "option"
        yield from (f"command {name} {kind} {flag}" for flag in param.opts + param.secondary_opts)
        if param.envvar:
            yield f"command {name} reads {param.envvar}"
        if param.default:
            yield f"command {name} {param.opts[0]} defaults to {param.default}"
    for word, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{name} {word}")


def settings(model=Settings, prefix=""):
    if dataclasses.is_dataclass(model):
        kinds = {field.name: field.type for field in dataclasses.fields(model)}
    elif inspect.isclass(model) and issubclass(model, BaseModel):
        kinds = {name: field.annotation for name, field in model.model_fields.items()}
    else:
        return
    for name, kind in kinds.items():
        yield f"setting {prefix}{name}"
        for inner in (kind, *get_args(kind)):
            yield from settings(inner, f"{prefix}{name}.")


def columns():
    for table in (*vars(schemas).values(), *game_tables()):
        if isinstance(table, schemas.Table):
            for field in table.schema:
                yield from _column(f"column {table.name}", field)


def _column(prefix, field):
    if pa.types.is_list(field.type) and pa.types.is_struct(field.type.value_type):
        for inner in field.type.value_type:
            yield from _column(f"{prefix}.{field.name}", inner)
    else:
        yield f"{prefix}.{field.name} {field.type}"


def names():
    for module in (api, site):
        for name in module.__all__:
            yield from _member(f"name {module.__name__}.{name}", getattr(module, name))


def _member(path, value):
    yield path
    if inspect.isclass(value) and issubclass(value, Exception):
        yield from (f"{path} is a {base.__name__}" for base in value.__mro__[1:-2])
    elif inspect.isclass(value):
        yield from _parameters(path, value)
        fields = (
            [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
        )
        yield from (f"{path}.{field}" for field in fields)
        if issubclass(value, tuple):  # a caller may unpack it
            yield f"{path} unpacks to {value._fields}"
        for name in vars(value):
            if not name.startswith("_"):
                yield from _member(f"{path}.{name}", getattr(value, name))
    elif inspect.isroutine(value):
        yield from _parameters(path, value)


def _parameters(path, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{path} needs {[one.name for one in parameters if one.default is one.empty]}"
    for place, one in enumerate(parameters):
        yield f"{path}({one.name})" + f" at {place}" * (one.kind is not one.KEYWORD_ONLY)


def output_keys(folder):
    shutil.copytree(ROOT / "tests/cases/format-1", folder / "data")
    for command, rest, given in [
        *CALLS,
        ("nightly", nightly(folder, "night", "--ray", "off", openings=1)[1:], ""),
    ]:
        arguments = [*command.split(), *(rest.split() if isinstance(rest, str) else rest), "--json"]
        _, printed, errors = forked.run(arguments, folder, given, 400)
        assert printed, f"{arguments}: {errors}"
        for line in printed.splitlines():
            yield from keys(f"json {command}", json.loads(line))
    for name in (DAY, "board"):
        yield from keys(f"export {name}", json.loads((folder / f"public/{name}.json").read_text()))


def keys(prefix, value):
    if isinstance(value, list):
        for item in value:
            yield from keys(prefix, item)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"{prefix} {key}"
            if key not in OPEN_ENDED:
                yield from keys(f"{prefix} {key}", inner)


def routes(folder):
    """The service as /openapi.json describes it. The names of schemas and path parameters are no promise."""
    with Pond(folder / "served") as pond:
        document = pond.get("/openapi.json")
    yield from (f"problem {code} is {status}" for code, status in STATUS.items())
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield (route := f"route {method.upper()} {re.sub('{.*?}', '{}', path)}")
            queries = [one for one in operation.get("parameters", ()) if one["in"] == "query"]
            yield from (f"{route} query {one['name']}" for one in queries)
            needed = [one["name"] for one in queries if one.get("required")]
            for body in operation.get("requestBody", {}).get("content", {}).values():
                yield from _schema_keys(f"{route} body", body["schema"], document)
                needed += [
                    key for one in _choices(body["schema"], document) for key in one.get("required", ())
                ]
            yield f"{route} needs {sorted(set(needed))}"
            for status, answer in operation["responses"].items():
                if status.startswith("2"):
                    yield f"{route} {status}"
                    for body in answer.get("content", {}).values():
                        yield from _schema_keys(f"{route} {status}", body.get("schema", {}), document)


def _choices(schema, document):
    """The plain schemas behind references, unions and lists."""
    if "$ref" in schema:
        yield from _choices(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    yield schema
    for kind in ("anyOf", "oneOf", "allOf"):
        for inner in schema.get(kind, ()):
            yield from _choices(inner, document)
    if "items" in schema:
        yield from _choices(schema["items"], document)


def _schema_keys(prefix, schema, document):
    for choice in _choices(schema, document):
        for key, inner in choice.get("properties", {}).items():
            yield f"{prefix} {key}"
            yield from _schema_keys(f"{prefix} {key}", inner, document)


def surface(folder):
    return {*commands(), *settings(), *columns(), *names(), *routes(folder), *output_keys(folder)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("\n".join(sorted(surface(Path(scratch)))))
