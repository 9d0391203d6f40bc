"""The night's copy of the service's results, without the rest of the night."""

from contextlib import closing

from pipeline.database.ownership import open_database
from pipeline.jobs import record


def copy_results(writer, settings, today):
    with closing(open_database(settings)) as database:
        return record.copy_results(writer, database, settings, today)
