"""Statements that several tables need."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table

from pipeline.database.connection import upsert


def put_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Add the rows, or replace those that have the same key."""
    if rows:
        statement = upsert(connection, table)
        rest = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
        connection.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=rest), rows)
