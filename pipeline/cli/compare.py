"""`compare`."""

import re
import shlex
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from engine.errors import BadInput
from pipeline.cli import options as opt
from pipeline.cli.output import print_json, say

if TYPE_CHECKING:
    from pipeline.rating.sequential import Test
    from pipeline.tournament.compare import Comparison

_KINDS = ("lost both", "lost and drew", "even", "won and drew", "won both")


@opt.rule_flags()
@opt.match_flags
def compare(
    a: Annotated[str | None, Argument(metavar="A", help="The bot that should be stronger.")] = None,
    b: Annotated[str | None, Argument(metavar="B", help="The bot to beat.")] = None,
    counts: Annotated[
        str | None,
        Option(
            metavar="LL,LD,EVEN,WD,WW",
            help="Play nothing, but judge pairs of games in which A scored 0, ½, 1, 1½ and 2.",
        ),
    ] = None,
    elo0: Annotated[float, Option(help="Hypothesis H0: A leads by at most this Elo.")] = 0.0,
    elo1: Annotated[float, Option(help="Hypothesis H1: A leads by at least this Elo.")] = 5.0,
    model: Annotated[
        str, Option(metavar="logistic|normalized", help="The kind of Elo in --elo0 and --elo1.")
    ] = "logistic",
    alpha: Annotated[float, Option(help="The risk of calling A stronger when it is not.")] = 0.05,
    beta: Annotated[float, Option(help="The risk of missing that A is stronger.")] = 0.05,
    max_games: Annotated[
        int, Option(min=2, max=20_000_000, help="After this many games, the test ends undecided.")
    ] = 10_000,
    name: Annotated[
        str | None,
        Option(
            metavar="TEXT",
            help="Store the games and the verdict under this name. The same name resumes the test.",
        ),
    ] = None,
    game: opt.GameName = "speedfrog",
    *,
    rules: dict[str, Any],
    match: dict[str, Any],
    data: opt.Data = None,
    config: opt.Config = None,
    seed: opt.Seed = None,
    workers: opt.Workers = None,
    ray: opt.Ray = None,
    json: opt.AsJson = False,
) -> None:
    """Play pairs of games until it is clear whether A is stronger than B. Exit 1 if it is not."""
    from pipeline.inputs.models import validate
    from pipeline.inputs.names import check_name
    from pipeline.inputs.text import plain_name
    from pipeline.jobs.compare import run_comparison
    from pipeline.rating.sequential import Test
    from pipeline.settings import MatchSettings
    from pipeline.tournament.compare import Comparison

    test = Test(elo0, elo1, plain_name(model), alpha, beta)
    if counts is not None:
        if name is not None:
            raise BadInput("--counts plays no games, so there is nothing to store under --name")
        result = Comparison(test, _parse_counts(counts))
    elif a is None or b is None:
        raise BadInput("name two bots, or give --counts")
    else:
        settings = opt.settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
        asked = validate(MatchSettings, {"game": game} | match | rules)
        name = None if name is None else check_name("test", name)
        result = run_comparison(settings, asked, (a, b), test, max_games, name)
    if json:
        print_json(result.figures() | {"faults": result.faults, "late_moves": result.late_moves})
    else:
        _print_verdict(result, test)
        if name is not None:
            say(f"To list A's losses: speedfrog games --tournament {shlex.quote(name)} --lost")
    raise Exit(result.judgement.verdict == "H0")


def _parse_counts(text: str) -> tuple[int, ...]:
    words = re.split(r"\s*[,; ]\s*", text.strip(" []()"))
    if len(words) != 5 or not all(re.fullmatch("[0-9]{1,12}", word) for word in words):
        raise BadInput(f"--counts takes five whole numbers, LL,LD,EVEN,WD,WW, not {text[:60]!r}")
    return tuple(map(int, words))


def _print_verdict(result: "Comparison", test: "Test") -> None:
    now = result.judgement
    counts = ", ".join(f"{kind} {count:,}" for kind, count in zip(_KINDS, result.counts, strict=True))
    meaning = {
        "H1": f"A is more than {test.elo0:g} Elo stronger",
        "H0": f"A is not {test.elo1:g} Elo stronger",
        "undecided": "it takes more games",
    }
    caveat = " But this rests on forfeits or late moves, not on play." * result.rests_on_forfeits
    say(f"{now.verdict}: {meaning[now.verdict]}.{caveat}")
    say(f"Elo {now.elo:+.1f} (95%: {now.elo_low:+.1f} to {now.elo_high:+.1f}), LOS {now.los:.1%}")
    say(f"LLR {now.llr:.2f} ({now.lower:.2f}, {now.upper:.2f}) after {now.pairs:,} pairs of games")
    say(f"A's pairs: {counts} (--counts {','.join(map(str, result.counts))})")
    for fault, count in result.faults.items():
        say(f"Faults of {fault} {count:,}")
    for bot, count in result.late_moves.items():
        say(f"Late moves of {bot}: {count:,}")
    if (sound := result.of_sound_pairs).pairs < now.pairs:
        rest = (
            f"Without them: Elo {sound.elo:+.1f}, LLR {sound.llr:.2f}."
            if sound.pairs
            else "No pair was free of them."
        )
        say(f"{now.pairs - sound.pairs:,} of the pairs had a forfeit or a late move. {rest}")
