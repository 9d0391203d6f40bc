"""Inputs with known answers."""

import json
from pathlib import Path


def cases(name):
    text = (Path(__file__).parents[1] / "cases" / name).read_text()
    return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else json.loads(text)
