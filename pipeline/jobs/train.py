"""Training the networks of Speedfrog's bots."""

from collections.abc import Callable, Collection
from pathlib import Path

from engine.errors import BadInput, unknown
from pipeline.games.speedfrog.training.recipes import RECIPES
from pipeline.games.speedfrog.training.train import Result, Training
from pipeline.jobs.work import working
from pipeline.settings import Settings


def run_training(
    settings: Settings, networks: Collection[str], effort: float, folder: Path, tell: Callable[[Result], None]
) -> list[Result]:
    """Train these networks, or else all. Each takes long, so `tell` gets its result at once."""
    asked = {name.strip().lower() for name in networks or RECIPES}
    for name in sorted(asked - RECIPES.keys()):
        raise unknown("network", name, RECIPES)
    if not 0 < effort <= 100:
        raise BadInput(f"effort must be above 0 and at most 100, not {effort}")
    names, results = [name for name in RECIPES if name in asked], []
    with working("train", settings, settings.day(), "training", networks=names, effort=effort) as (
        writer,
        executor,
    ):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot keep networks in {folder}: {error.strerror}") from None
        for result in map(Training(writer, executor, folder, settings.seed or "", effort, names).run, names):
            results.append(result)
            tell(result)
    return results
