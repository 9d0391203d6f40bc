"""The settings and their defaults. docs/settings.md explains each."""

import logging
from dataclasses import fields
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    model_validator,
)

from engine.errors import BadInput, unknown
from engine.game import Budget
from engine.speedfrog.puzzle.generate.recipe import EASY, GENERATOR, Recipe
from pipeline.inputs.bots import MAX_MOVETIME, MAX_NODES, Limits
from pipeline.inputs.dates import TIMEZONE, parse_date, parse_timezone, today
from pipeline.inputs.models import Choice, Whole, known_keys, validate
from pipeline.inputs.names import check_name
from pipeline.inputs.text import plain_name
from pipeline.inputs.time_control import TimeControl

MAX_OPENINGS = 10_000_000
MAX_BOTS = 500
MAX_AGE = 1_000_000
MAX_BUDGET = 1_000_000  # seconds

log = logging.getLogger(__name__)


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        return cls._keys(values) if isinstance(values, dict) else values

    @classmethod
    def _keys(cls, values: dict[str, Any]) -> dict[str, Any]:
        return known_keys(values, cls.model_fields, others_allowed=False)


def _expanded(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError:
        raise BadInput(f"there is no home folder {path.parts[0]}") from None


def _option_texts(options: Any, prefix: str = "") -> Any:
    """TOML reads `options.mine.depth = 3` as tables within tables."""
    if isinstance(options, dict):
        return [text for key, value in options.items() for text in _option_texts(value, f"{prefix}.{key}")]
    if prefix:
        return [f"{prefix[1:]}={str(options).lower() if isinstance(options, bool) else options}"]
    return [options] if isinstance(options, str) else options


def _clock_text(control: Any) -> Any:
    return control if control is None else str(TimeControl.parse(str(control)))


class MatchSettings(_Section):
    """How games are played, in a tournament or a comparison. Any other key is a rule of the game."""

    game: Choice = "speedfrog"
    rules: dict[str, Any] = {}
    nodes: Whole | None = Field(default=None, ge=1, le=MAX_NODES)
    movetime: Whole | None = Field(default=None, ge=1, le=MAX_MOVETIME)
    timeout: float = Field(default=Limits.timeout, gt=0, le=86_400)
    grace: float = Field(default=Limits.grace, ge=0, le=3_600)
    tc: Annotated[str | None, BeforeValidator(_clock_text)] = None
    options: Annotated[tuple[str, ...], BeforeValidator(_option_texts)] = Field(default=(), max_length=100)
    book: Annotated[Path, AfterValidator(_expanded)] | None = None
    log: Annotated[Path, AfterValidator(_expanded)] | None = None
    stop_on_fault: bool = False

    @classmethod
    def _keys(cls, values: dict[str, Any]) -> dict[str, Any]:
        own = known_keys(values, cls.model_fields, others_allowed=True)
        names = {name.replace("_", "") for name in own}
        rules = {
            plain_name(key): v for key, v in values.items() if plain_name(key).replace("_", "") not in names
        }
        if rules and "rules" in own:
            raise BadInput(f"put {', '.join(rules)} under rules, beside the other rules")
        return {"rules": rules} | own

    @model_validator(mode="after")
    def _one_budget(self) -> Self:
        if self.nodes and self.movetime:
            raise BadInput("give nodes or movetime, not both")
        if self.tc and self.move_budget:
            raise BadInput(f"give tc or {self.move_budget}, not both")
        return self

    @property
    def move_budget(self) -> Budget:
        return Budget(self.nodes, self.movetime)

    @property
    def control(self) -> TimeControl | None:
        return TimeControl.parse(self.tc) if self.tc else None

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.grace)


class TournamentSettings(MatchSettings):
    name: Annotated[str, AfterValidator(lambda name: check_name("tournament", name))]
    bots: tuple[str, ...] = Field(min_length=1, max_length=MAX_BOTS)
    openings: Whole = Field(default=10, ge=1, le=MAX_OPENINGS)
    schedule: Choice = "round_robin"
    # Of a ladder, which has them in place of `openings`:
    budget: float | None = Field(default=None, gt=0, le=MAX_BUDGET)
    precision: float | None = Field(default=None, ge=0, le=10_000)
    # Changes to the rules, of which each night takes the next.
    rotation: tuple[dict[str, Any], ...] = Field(default=(), max_length=100)

    @model_validator(mode="after")
    def _fits_the_schedule(self) -> Self:
        if self.schedule != "ladder" and (self.budget, self.precision) != (None, None):
            raise BadInput(
                "budget and precision apply only to a ladder: set the schedule to ladder, or give openings"
            )
        if self.schedule == "ladder" and "openings" in self.model_fields_set:
            raise BadInput("a ladder has no number of openings: give it a budget in seconds")
        return self

    def variants(self) -> list[Self]:
        """The tournament under each rule set of its rotation, or else just itself."""
        changes = [{plain_name(rule): v for rule, v in each.items()} for each in self.rotation] or [{}]
        return [self.model_copy(update={"rules": self.rules | each, "rotation": ()}) for each in changes]

    def on(self, day: date) -> Self:
        """The variant that the night of this date plays."""
        variants = self.variants()
        return variants[day.toordinal() % len(variants)]

    @property
    def seconds(self) -> float:
        return self.budget or 60.0

    @property
    def elo_precision(self) -> float:
        return 30.0 if self.precision is None else self.precision


class NightlySettings(_Section):
    days: Whole = Field(default=7, ge=1, le=3_660)
    catch_up_days: Whole = Field(default=31, ge=0, le=3_660)
    low_days: Whole = Field(default=3, ge=0, le=3_660)
    max_age: float = Field(default=36, ge=0, le=MAX_AGE)  # hours


class RatingSettings(_Section):
    anchor: str = "greedy"
    prior: float | None = Field(default=None, ge=0, le=1_000)


class ServiceSettings(_Section):
    host: str = "127.0.0.1"
    port: Whole = Field(default=8000, ge=0, le=65_535)
    workers: Whole = Field(default=1, ge=1, le=256)
    database: str | None = Field(default=None, exclude=True, repr=False)  # it may hold a password
    guests: bool = True
    guest_hints: bool = False
    page: bool = True
    origins: tuple[str, ...] = ()
    requests_per_minute: Whole = Field(default=1_200, ge=1)
    signups_per_minute: Whole = Field(default=120, ge=1)
    open_games: Whole = Field(default=20, ge=1, le=1_000)
    search_threads: Whole = Field(default=1, ge=1, le=256)
    waiting_searches: Whole = Field(default=32, ge=0, le=10_000)


def _recipe(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    keys = [*(field.name for field in fields(Recipe)), "generator", "computer_width"]
    values = known_keys(values, keys, others_allowed=False)
    generator, width = values.pop("generator", GENERATOR), values.pop("computer_width", None)
    if str(generator) != str(GENERATOR) or width is not None:
        _note_retired_keys()
    return values


@cache
def _note_retired_keys() -> None:
    """Once, however many tracks have them."""
    log.warning(
        "The settings `generator` and `computer_width` have no effect, so you can remove them. "
        "All new puzzles come from generator %d, and lost days come back from their spare copies.",
        GENERATOR,
    )


_Recipe = Annotated[Recipe, BeforeValidator(_recipe)]
_TrackName = Annotated[str, AfterValidator(lambda name: check_name("track", name))]


class BankSettings(_Section):
    count: Whole = Field(default=1_000, ge=0, le=100_000)
    per_night: Whole = Field(default=28, ge=0, le=100_000)

    @property
    def tonight(self) -> int:
        """The most that a night adds. A count that is set alone is reached in one night."""
        return self.count if self.model_fields_set == {"count"} else self.per_night


class ExportSettings(_Section):
    out: Annotated[Path, AfterValidator(_expanded)] | None = None
    solutions_past: bool = True


class BackupSettings(_Section):
    to: Annotated[Path, AfterValidator(_expanded)] | None = None
    keep: Whole | None = Field(default=None, ge=1)
    database: str | None = Field(default=None, exclude=True, repr=False)  # it may hold a password


def _seed_text(seed: Any) -> Any:
    if isinstance(seed, str) and not seed.strip():
        raise BadInput("is empty")
    return str(seed) if type(seed) is int else seed


_LEVELS = tuple(f"level{number}" for number in range(1, 11))
DEFAULT_TOURNAMENTS = (
    TournamentSettings(
        name="nightly", bots=("greedy", "easy", "medium", *_LEVELS), schedule="ladder", budget=180
    ),
    TournamentSettings(
        name="crowds",
        bots=("greedy", *_LEVELS),
        schedule="ladder",
        budget=20,
        rotation=({"clans": 3}, {"clans": 4}, {"clans": 6}),
    ),
    TournamentSettings(
        name="sudoku", game="sudoku", bots=("greedy", "easy", "medium", "strong"), openings=20
    ),
)


class Settings(_Section):
    data: Annotated[Path, AfterValidator(_expanded)] = Path("data")
    timezone: Annotated[str, AfterValidator(parse_timezone)] = TIMEZONE
    seed: Annotated[str | None, BeforeValidator(_seed_text)] = Field(default=None, exclude=True, repr=False)
    ray: str = "local"
    workers: Whole | None = Field(default=None, ge=1, le=100_000)
    nightly: NightlySettings = NightlySettings()
    puzzles: _Recipe = Recipe()
    tracks: dict[_TrackName, _Recipe] = Field(default={}, max_length=100)
    bank: BankSettings = BankSettings()
    export: ExportSettings = ExportSettings()
    backup: BackupSettings = BackupSettings()
    ratings: RatingSettings = RatingSettings()
    service: ServiceSettings = ServiceSettings()
    tournaments: tuple[TournamentSettings, ...] = Field(default=DEFAULT_TOURNAMENTS, max_length=100)
    _file: Path | None = PrivateAttr(default=None)

    @model_validator(mode="after")
    def _distinct_tournaments(self) -> Self:
        names = [tournament.name for tournament in self.tournaments]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise BadInput(f"two tournaments are named {repeated[0]!r}")
        return self

    def day(self, text: str | None = None) -> date:
        """The date that the user gave, or else today's."""
        return today(self.timezone) if text is None else parse_date(text, self.timezone)

    def recipe(self, track: str | None) -> Recipe:
        """That of the main puzzle, of a track of these settings, or of the shipped track."""
        if track is None:
            return self.puzzles
        if track not in (tracks := {"easy": EASY} | self.tracks):
            raise unknown("track", track, tracks)
        return tracks[track]

    def from_file(self, file: Path) -> Self:
        """These settings, with a note of where they were read."""
        (copy := self.model_copy())._file = file
        return copy

    def as_flags(self) -> list[str]:
        """What gives another command, in any folder, this settings file and this store."""
        paths = {"--config": self._file, "--data": self.data if "data" in self.model_fields_set else None}
        return [word for flag, path in paths.items() if path for word in (flag, str(path.absolute()))]

    def with_service(self, **flags: Any) -> Self:
        """With these flags over the keys of `[service]`."""
        return self.model_copy(update={"service": validate(ServiceSettings, dict(self.service) | flags)})

    def configured(self, name: str) -> TournamentSettings | None:
        """The settings file's tournament of that name."""
        own = self.tournaments if "tournaments" in self.model_fields_set else ()
        return next((tournament for tournament in own if tournament.name == name), None)

    def tournament(self, name: str, flags: dict[str, Any], rules: dict[str, Any]) -> TournamentSettings:
        """The user's flags, over the `configured` tournament if there is one."""
        base: dict[str, Any] = {"name": name}
        if known := self.configured(name):
            base = known.variants()[0].model_dump(exclude_unset=True)
        if "schedule" in flags:  # it brings its own measure of length
            ladder = plain_name(flags["schedule"]) == "ladder"
            dropped = ["openings"] if ladder else ["budget", "precision"]
            base = {key: value for key, value in base.items() if key not in dropped}
        if flags.keys() & {"nodes", "movetime", "tc"}:
            base |= {"nodes": None, "movetime": None, "tc": None}
        flags = flags | {"options": [*base.get("options", ()), *flags.get("options", ())]}
        return validate(TournamentSettings, base | flags | {"rules": base.get("rules", {}) | rules})
