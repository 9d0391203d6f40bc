"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pipeline.cli.options import AsJson, Config, Data, DatabaseUrl, asked_settings, given
from pipeline.cli.output import print_json, say
from pipeline.drawing.text import plural


def backup(
    to: Annotated[
        Path | None, Option(metavar="DIR", help="The folder of snapshots. Default: `to` under [backup].")
    ] = None,
    keep: Annotated[
        int | None, Option(metavar="N", min=1, help="Then delete all but the newest N. Default: keep all.")
    ] = None,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Back up the store and its database as a private, checked snapshot. Nothing needs to be stopped."""
    from pipeline.config import in_store_timezone
    from pipeline.inputs.models import validate
    from pipeline.jobs.backup import make_backup
    from pipeline.settings import BackupSettings

    settings = asked_settings(config, data=data, database=database)
    section = validate(BackupSettings, dict(settings.backup) | given(to=to, keep=keep))
    today = in_store_timezone(settings, overrule=True).day()
    made = make_backup(settings.model_copy(update={"backup": section}), today)
    if json:
        print_json(made._asdict())
        return
    say(
        f"Snapshot: {made.path} ({plural(made.files, 'file')}, {made.new_bytes / 10**6:,.1f} MB newly copied)"
    )
    for old in made.removed:
        say(f"Deleted: {old}")


def restore(
    snapshot: Annotated[
        Path, Argument(metavar="SNAPSHOT", help="A snapshot, or a folder of snapshots to take the newest.")
    ],
    erasures_from: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="The old data folder, so that players erased since the snapshot stay erased."
        ),
    ] = None,
    database: DatabaseUrl = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Check a snapshot, and bring it back into an empty data folder and an empty database."""
    from pipeline.jobs.restore import restore

    done = restore(asked_settings(config, data=data, database=database), snapshot, erasures_from)
    if json:
        print_json(done._asdict())
        return
    say(f"Restored {done.snapshot} to {done.data}.")
    if done.database_kept:
        say(f"The database {done.database} still exists and is kept. The next night copies its new results.")
    elif done.database:
        say(f"Restored the database {done.database}.")
