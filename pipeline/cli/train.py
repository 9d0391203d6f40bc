"""`train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from pipeline.cli import options as opt
from pipeline.cli.output import print_json, say

if TYPE_CHECKING:
    from pipeline.games.speedfrog.training.train import Result
    from pipeline.rating.sequential import Judgement


def train(
    network: Annotated[
        list[str] | None, Option(metavar="NAME", help="A network to train. Repeat it for more. Default: all.")
    ] = None,
    effort: Annotated[
        float, Option(metavar="X", help="Multiply the number of training games by this.")
    ] = 1.0,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where networks are kept. Default: DATA/weights.")
    ] = None,
    data: opt.Data = None,
    config: opt.Config = None,
    seed: opt.Seed = None,
    workers: opt.Workers = None,
    ray: opt.Ray = None,
    json: opt.AsJson = False,
) -> None:
    """Train the bots' networks by self-play. Exit 1 if a new network does not beat the old one."""
    from pipeline.jobs.train import run_training

    settings = opt.settings_from(config, data=data, seed=seed, workers=workers, ray=ray)
    folder = out or settings.data / "weights"
    results = run_training(
        settings, network or (), effort, folder, lambda one: _print_result(one, folder, json)
    )
    raise Exit(any(result.outcome == "dropped" for result in results))


def _print_result(result: "Result", folder: Path, json: bool) -> None:
    values, test, shipped = result._asdict(), result.judgement, result.against_shipped
    del values["judgement"]
    values["against_shipped"] = shipped._asdict() if shipped else None
    if json:
        print_json(values | (test._asdict() if test else {}))
        return
    say(f"{result.network}: weights {result.weights} from {result.games:,} games")
    if test:
        say(f"  {_in_words(test)}")
    fates = {
        "kept": "kept in",
        "dropped": "dropped, as it is no better than what is in",
        "unchanged": "the same as in",
    }
    say(f"  {fates[result.outcome]} {folder}")
    if shipped:
        say(f"  against the shipped {result.network}: {_in_words(shipped)}")


def _in_words(test: "Judgement") -> str:
    interval = f"{test.elo_low:+.0f} to {test.elo_high:+.0f}"
    return f"{test.verdict} after {test.pairs} pairs: {test.elo:+.0f} Elo ({interval})"
