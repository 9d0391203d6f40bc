"""What `status` asks the database: is it whole, does it take writes, and does anything wait too long?"""

from datetime import date, datetime

from sqlalchemy import Connection, false, func, select

from pipeline.database.connection import Database, DatabaseAway
from pipeline.database.tables import attempts, erasures, lists, rooms
from pipeline.inputs.dates import milliseconds


def check_whole(database: Database) -> None:
    """This reads all of an SQLite file. A PostgreSQL server looks after its own pages."""
    if database.file:
        with database.reading() as connection:
            verdict = str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()).splitlines()[-1]
        if verdict != "ok":
            raise DatabaseAway(
                f"the database {database.name} is damaged ({verdict}): restore it from a backup"
            )


def is_read_only(connection: Connection) -> bool:
    query = "SELECT pg_is_in_recovery() OR current_setting('default_transaction_read_only') = 'on'"
    return connection.dialect.name != "sqlite" and bool(connection.exec_driver_sql(query).scalar())


def uncopied_attempts(connection: Connection, open_day: date, before: datetime) -> int:
    """Those that arrived `before` a time, for the days that were closed by then."""
    closed = select(lists.c.number).where(lists.c.date < open_day)
    waiting = (
        attempts.c.copied == false(),
        attempts.c.list.in_(closed),
        attempts.c.received < milliseconds(before),
    )
    return connection.scalar(select(func.count()).where(*waiting)) or 0


def uncopied_games(connection: Connection, before: datetime) -> int:
    waiting = rooms.c.copied == false(), rooms.c.ended < milliseconds(before)
    return connection.scalar(select(func.count()).where(*waiting)) or 0


def unapplied_erasures(connection: Connection, before: datetime) -> int:
    waiting = erasures.c.applied == false(), erasures.c.requested < milliseconds(before)
    return connection.scalar(select(func.count()).where(*waiting)) or 0
