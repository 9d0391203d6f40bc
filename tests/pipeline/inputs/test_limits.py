"""What a file costs is counted in lines parsed and bytes held, since the clock proves nothing."""

import subprocess
import sys
import tracemalloc
from contextlib import contextmanager

import pytest

from engine.errors import BadInput
from pipeline.config import load_settings
from pipeline.inputs import json_file
from pipeline.inputs.csv_file import read_rows
from pipeline.inputs.positions import read_puzzles
from pipeline.inputs.sudokus import read_sudokus
from pipeline.inputs.text import MB, read_text


@contextmanager
def within(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * MB
    finally:
        tracemalloc.stop()


def test_a_table_is_streamed_and_its_encoding_may_show_late(saved):
    file = saved("a,b\n" + f"x,{'y' * 10_000}\n" * 3_000 + "Zoë,1\n", "cp1252")
    with within(15):
        assert [row.cells["a"] for row in read_rows(file, ["a", "b"], 5_000)][-2:] == ["x", "Zoë"]
    with pytest.raises(BadInput, match="more rows than the limit of 2,999"):
        next(read_rows(file, ["a", "b"], 2_999))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(2))
def test_a_character_may_lie_across_two_blocks(saved, encoding, shift):
    text = "a" * shift + "🐸🐸🐸 frogs\n" * 60_000
    assert read_text(saved(text, encoding), 4 * MB) == text


def test_an_overlong_row_spoils_only_itself(saved):
    text = f'a,b\nAl,{"x" * 3 * MB}\nBo,"{"x" * 200_000}"\nCy,1\n'
    assert [(row.cells["a"], row.flaw) for row in read_rows(saved(text), ["a", "b"], 9)] == [
        ("Al", "the row is too long"),
        ("Bo", "the row is too long"),
        ("Cy", None),
    ]


@pytest.mark.parametrize("read", [read_puzzles, read_sudokus])
@pytest.mark.parametrize(
    ("start", "item", "cause"),
    [
        ("[", "{},", "more objects than the limit"),
        ("[", "[],", "line 1, item"),
        ('{"note": [', "[],", "an object is larger than the limit"),
    ],
)
def test_millions_of_empty_values_are_refused_early(saved, monkeypatch, read, start, item, cause):
    monkeypatch.setattr(json_file, "MAX_OBJECT", 50_000)
    file = saved(start + item * 2_000_000)
    with within(15), pytest.raises(BadInput, match=cause):
        read(file)


def test_json_is_read_alike_through_a_narrow_window(saved, monkeypatch):
    monkeypatch.setattr(json_file, "_PIECE", 7)
    line = "[" + ",    ".join(f'{{"frogs": [{pad}]}}' for pad in range(30, 60))
    assert [puzzle.frogs[0] for puzzle in read_puzzles(saved(f"{line}]\n" * 2))] == [*range(30, 60)] * 2
    with pytest.raises(BadInput, match="line 2: is not JSON"):
        read_puzzles(saved(f"{line}]\n{line};"))


@pytest.mark.parametrize("part", ["a", '"=,#"', "'a' "])
@pytest.mark.parametrize("shape", ["{} = 1", "[{}]", "x = {{{} = 1}}"])
def test_a_key_of_very_many_parts_is_refused(saved, part, shape):
    with pytest.raises(BadInput, match="more parts than the limit"):
        load_settings(saved(shape.format(".".join([part] * 2_000))))


def test_dots_in_text_are_no_parts_of_a_key(saved):
    dots = "a." * 20
    assert load_settings(saved(f'# {dots}\ndata = \'{dots}\'\nseed = """\n{dots}"""')).seed == dots


def test_importing_the_site_api_changes_nothing(tmp_path):
    script = """
import csv, logging, os, signal, sys, threading
def state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    root, names = logging.getLogger(), (csv.field_size_limit(), sys.getrecursionlimit(), dict(os.environ))
    return names, handlers, root.level, root.handlers[:], threading.active_count(), os.listdir()
before = state()
import pipeline.site
assert state() == before, (before, state())
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env={"HOME": str(tmp_path)}, check=True)
