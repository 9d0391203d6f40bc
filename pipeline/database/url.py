"""Reading a database's URL. No message repeats the URL, since it may hold a password."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from engine.errors import BadInput

# Generated passwords often hold `@`, `/` or `?`, and are pasted in without escaping. So the password ends
# at the first `@` after which the rest of a URL follows.
_POSTGRESQL = re.compile(
    r"""postgres(?:ql)?(?:\+\w+)?://
    (?: (?P<user>[^:/?]*) (?: : (?P<password>.*?) )? @ )??
    (?P<hosts> (?: (?: \[[^]]*\] | [^]@/?:,[]*+ ) (?::\d*)? (?: , | (?![^/?]) ) )++ )
    (?: / (?P<name>[^@?]*) )?
    (?: \? (?P<options> \w+=.* )? )?""",
    re.VERBOSE,
)


def parse_url(where: str | Path) -> Path | dict[str, str]:
    """An SQLite file, or the connection parameters of a PostgreSQL database as libpq names them."""
    if isinstance(where, Path):
        return where
    if parts := _POSTGRESQL.fullmatch(where):
        return _parameters(**parts.groupdict(""))
    with suppress(ArgumentError, ValueError):
        url = make_url(where)
        if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
            return Path(url.database)
    raise BadInput("a database's URL has the form postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE")


def public_name(address: Path | dict[str, str]) -> str:
    """How messages name a database."""
    if isinstance(address, Path):
        return str(address)
    user, hosts, ports, name = (address.get(key, "") for key in ("user", "host", "port", "dbname"))
    servers = zip(hosts.split(","), ports.split(",") * (hosts.count(",") + 1), strict=False)
    listed = ",".join(f"{host}:{port}" if port else host for host, port in servers)
    return f"postgresql://{user and user + '@'}{listed}/{name}"


def _parameters(user: str, password: str, hosts: str, name: str, options: str) -> dict[str, str]:
    from psycopg import Error
    from psycopg.conninfo import conninfo_to_dict

    user, password, name = (quote(unquote(part), safe="") for part in (user, password, name))
    try:
        found = conninfo_to_dict(f"postgresql://{user}:{password}@{hosts}/{name}?{options}")
    except (Error, UnicodeError):
        raise BadInput(
            "the database's URL has a host or an option that PostgreSQL does not accept. "
            "If the password holds @ or ?, write them as %40 and %3F"
        ) from None
    parameters = {key: str(value) for key, value in found.items()}
    if "," in parameters.get("host", ""):  # a standby answers too, but takes no writes
        parameters.setdefault("target_session_attrs", "read-write")
    return parameters
