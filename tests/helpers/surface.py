"""The public surface as a set of lines, each a thing that a program may rely on.

`python -m tests.helpers.surface` prints it. A release's lines are kept in `tests/cases/surface/`, and never
edited.
"""

import dataclasses
import inspect
import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import get_args

import pyarrow as pa
from pydantic import BaseModel
from typer.main import get_command

from engine import api
from pipeline import site
from pipeline.cli import app
from pipeline.games.registry import game_tables
from pipeline.settings import Settings
from pipeline.store import schemas
from tests.drills.night import nightly
from tests.helpers import forked
from tests.helpers.command import ROOT
from tests.helpers.known_puzzle import CHALLENGE, SOLUTION, text

CHEAT = f"cheat=ccp:{sys.executable} {ROOT}/tests/pipeline/ccp/misbehaving.py cheats"
POSITION = '{"clans": [[60], [61, 63]]}'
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
    ("play", CHALLENGE.id, text(SOLUTION).replace(" ", "\n")),
    ("play", "--best", ""),
    ("play", ["--bot", CHEAT, "--seed", "1"], "111-102\n102-90\n90-79\n"),
    ("moves", "-", POSITION),
    ("perft", "--depth 1 --split", ""),
    ("hint", "- --bot greedy", POSITION),
    ("puzzle generate", f"--from {DAY} --ray off", ""),
    ("puzzle solve", "-", '{"frogs": [17, 56]}'),
    ("puzzle show", f"{DAY} --solution", ""),
    ("puzzle check", f"{DAY} 40-41", ""),
    ("puzzle ranking", f"{CHALLENGE.id} -", f"player,moves\nAda,{text(SOLUTION)}"),
    ("puzzle export", f"--out public --until {DAY} --solutions", ""),
    ("sudoku generate", "", ""),
    ("sudoku solve", "- --steps", "2413314242311300"),
    ("sudoku fairness", "--contests 2", ""),
    ("bot list", "", ""),
    ("bot check", [CHEAT], ""),
    ("report", "", ""),
]
# Keys under these are users' names or values, not the product's.
OPEN_ENDED = ("split", "games", "faults")


def released():
    return {
        line for file in (ROOT / "tests/cases/surface").iterdir() for line in file.read_text().splitlines()
    }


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


def surface(folder):
    return {*commands(), *settings(), *columns(), *names(), *output_keys(folder)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("\n".join(sorted(surface(Path(scratch)))))
