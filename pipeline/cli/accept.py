"""`accept`: changing on purpose what the store remembers."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from engine.errors import BadInput
from pipeline.cli.options import AsJson, Config, Data, DatabaseUrl, asked_settings, settings_from
from pipeline.cli.output import print_json, say

if TYPE_CHECKING:
    from pipeline.settings import Settings


def losses(data: Data = None, config: Config = None, json: AsJson = False) -> None:
    """Accept that damaged or lost rows are gone, and keep the rest. Damaged files move to lost+found."""
    from pipeline.jobs.accept import accept_losses

    given_up = accept_losses(settings := settings_from(config, data=data))
    _update_report(settings)
    if json:
        print_json({"accepted": given_up})
    else:
        say("\n".join(f"Accepted: {loss}" for loss in given_up) or "Nothing is lost.")


def secret(data: Data = None, config: Config = None, json: AsJson = False) -> None:
    """Make new days from the secret that is in the data folder now, or from a new one if there is none."""
    from pipeline.jobs.accept import accept_new_secret

    file = accept_new_secret(settings := settings_from(config, data=data))
    _update_report(settings)
    print_json({"secret": file}) if json else say(f"New days come from {file}. Stored days stay as they are.")


def timezone(
    zone: Annotated[
        str | None,
        Argument(metavar="ZONE", help="A time zone, such as Asia/Tokyo. Default: the one in the settings."),
    ] = None,
    data: Data = None,
    config: Config = None,
    json: AsJson = False,
) -> None:
    """Change the time zone in which the store's days begin and end."""
    from pipeline.jobs.accept import accept_timezone

    settings = asked_settings(config, data=data, **({"timezone": zone} if zone else {}))
    if "timezone" not in settings.model_fields_set:
        raise BadInput("name the new zone, as in `speedfrog accept timezone Asia/Tokyo`")
    before = accept_timezone(settings)
    _update_report(settings)
    if json:
        print_json({"timezone": settings.timezone, "before": before})
    else:
        say(f"The days of {settings.data} now begin at midnight in {settings.timezone}.")


def database(url: DatabaseUrl = None, data: Data = None, config: Config = None, json: AsJson = False) -> None:
    """Link the store to the given database. The players of its earlier database are not copied."""
    from pipeline.jobs.accept import accept_other_database

    settings = settings_from(config, data=data, database=url)
    name = accept_other_database(settings)
    _update_report(settings)
    if json:
        print_json({"database": name})
    else:
        say(f"The database of {settings.data} is now {name}. Restart the service if it is running.")


def _update_report(settings: "Settings") -> None:
    from pipeline.jobs.work import update_report

    update_report(settings)
