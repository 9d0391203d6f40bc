"""Connections to PostgreSQL. Nothing is kept in a session, so PgBouncer's transaction mode works."""

from collections.abc import Callable
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from sqlalchemy import Engine, create_engine


def postgresql_engine(
    parameters: dict[str, str], wait_seconds: int, answer_seconds: Callable[[], float | None]
) -> Engine:
    """`wait_seconds` limits connecting, and `answer_seconds` the wait for each statement's answer."""

    class TimedConnection(psycopg.Connection[Any]):
        """A frozen server keeps its sockets open, so only the client can give up on it."""

        def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
            try:
                return super().wait(gen, interval, timeout or answer_seconds())
            except psycopg.OperationalError as error:
                if self.pgconn.transaction_status != TransactionStatus.ACTIVE:
                    raise
                self.pgconn.finish()
                raise psycopg.errors.QueryCanceled("the server does not answer") from error

    defaults = {"connect_timeout": wait_seconds, "tcp_user_timeout": wait_seconds * 1000}
    options: dict[str, Any] = defaults | parameters | {"client_encoding": "UTF8"}

    def connect() -> psycopg.Connection[Any]:
        connection = TimedConnection.connect(autocommit=True, prepare_threshold=None, **options)
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise psycopg.NotSupportedError(
                f"its encoding is {encoding}, which cannot hold every player's name. Make a database with "
                "`createdb --encoding UTF8 --template template0 NAME`, and move any data there with pg_dump"
            )
        return connection

    return create_engine(
        "postgresql+psycopg://", creator=connect, hide_parameters=True, pool_timeout=wait_seconds
    )
