"""Where settings come from: the TOML file, the flags that beat it, and what the store remembers."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.errors import BadInput
from pipeline.games.registry import make_game
from pipeline.inputs.models import validate
from pipeline.inputs.text import located, read_text
from pipeline.inputs.toml_file import MAX_BYTES, read_toml
from pipeline.settings import Settings
from pipeline.store.timezone import timezone_for

_DATA_LINE = re.compile(r"""^\s*["']?data["']?\s*[=:]\s*["'“„]?([^"'“”#\n]*)""", re.IGNORECASE | re.MULTILINE)


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """The settings in `file`, if any, under those `flags` that are not None."""
    settings = Settings()
    if file is not None:
        values = read_toml(file)
        with located(str(file)):
            settings = validate(Settings, values).from_file(file)
            for number, tournament in enumerate(settings.tournaments, start=1):
                with located(f"tournaments[{number}]"):
                    for variant in tournament.variants():
                        make_game(variant.game, variant.rules)  # so that a misspelt rule is found at once
    given = validate(Settings, {key: value for key, value in flags.items() if value is not None})
    return settings.model_copy(update={key: getattr(given, key) for key in given.model_fields_set})


def in_store_timezone(settings: Settings, *, overrule: bool = False) -> Settings:
    """A zone that is set and contradicts the store is refused, or with `overrule` ignored."""
    asked = settings.timezone if "timezone" in settings.model_fields_set and not overrule else None
    zone = timezone_for(settings.data, asked)
    return settings if zone == settings.timezone else settings.model_copy(update={"timezone": zone})


def data_folder_only(file: Path | None, data: Path | None) -> Settings | None:
    """For a night whose settings are refused: just the store that it was meant for, and that store's zone."""
    with suppress(BadInput):
        return in_store_timezone(load_settings(data=data or _data_folder_in(file)))
    return None


def _data_folder_in(file: Path | None) -> str | None:
    """The file may be missing, or not be TOML at all."""
    with suppress(BadInput):
        if file and (line := _DATA_LINE.search(read_text(file, MAX_BYTES))):
            return line[1].strip() or None
    return None
