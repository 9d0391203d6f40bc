"""A few numbers that all processes share."""

from sqlalchemy import Connection, select, update

from pipeline.database.tables import counters


def read_counter(connection: Connection, name: str, lock: bool = False) -> int:
    query = select(counters.c.value).where(counters.c.name == name)
    return connection.execute(query.with_for_update() if lock else query).scalar_one()


def add_to_counter(connection: Connection, name: str, amount: int) -> int:
    """The new value. Other writers of this counter wait until the transaction ends."""
    change = update(counters).where(counters.c.name == name).values(value=counters.c.value + amount)
    return connection.execute(change.returning(counters.c.value)).scalar_one()
