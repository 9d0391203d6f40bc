"""The environment variables that hold or lead to a secret of the product, its database or its backup."""

import re
from collections.abc import Mapping

# All of our own are private unless they are listed here, so that a new one is safe from the start.
_HARMLESS = {"SPEEDFROG_CACHE", "SPEEDFROG_DATA", "SPEEDFROG_TIMEZONE", "SPEEDFROG_WORKERS"}
# PG is the prefix of PostgreSQL's variables, but PGN_BOOK may well be a bot's own.
_PRODUCT = r"SPEEDFROG_|RAY_|PG(?!N)|POSTGRES|DATABASE_URL$|CREDENTIALS_DIRECTORY$"
# The tools that carry a backup away, and the places where they keep it. OS_ and ST_ are OpenStack's.
_BACKUP = (
    r"(RCLONE|RESTIC|BORG|AWS|S3|B2|MINIO|AZURE|GOOGLE|CLOUDSDK)_|RSYNC_PASSWORD$|SSH_AUTH_SOCK$|SSHPASS$"
    r"|(OS|ST)_.*(KEY|PASSWORD|TOKEN|SECRET)$"
)
_PRIVATE = re.compile(f"{_PRODUCT}|{_BACKUP}")
_SECRET = re.compile(r".*(KEY|PASS|PASSWORD|PASSPHRASE|SECRET|TOKEN|SEED|DATABASE|DATABASE_URL)")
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
