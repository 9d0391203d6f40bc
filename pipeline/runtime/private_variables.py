"""The environment variables that hold a secret of the product or its database, or that lead to one."""

import re
from collections.abc import Mapping

# All of our own are private unless they are listed here, so that a new one is safe from the start.
_HARMLESS = {"SPEEDFROG_CACHE", "SPEEDFROG_DATA", "SPEEDFROG_TIMEZONE", "SPEEDFROG_WORKERS"}
# PG is the prefix of PostgreSQL's variables, but PGN_BOOK may well be a bot's own.
_PRIVATE = re.compile(r"SPEEDFROG_|RAY_|PG(?!N)|POSTGRES|DATABASE_URL$|RCLONE_|CREDENTIALS_DIRECTORY$")
_SECRET = re.compile(r".*(KEY|PASSWORD|TOKEN|SEED|DATABASE|DATABASE_URL)")
_DATABASE_URL = re.compile(r"postgres(ql)?(\+\w+)?://", re.IGNORECASE)
_UNMISTAKABLE = 16  # characters; a shorter password, such as `speedfrog`, may also be a part of PATH


def without_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    """A secret is also left out where it stands under another name, as in SUDO_COMMAND."""
    private = {name for name in environment if _PRIVATE.match(name)} - _HARMLESS
    values = (environment[name].strip() for name in private if _SECRET.fullmatch(name))
    secrets = [value for value in values if len(value) >= _UNMISTAKABLE]
    return {
        name: value
        for name, value in environment.items()
        if name not in private and not _DATABASE_URL.search(value)
        if not any(secret in value for secret in secrets)
    }
