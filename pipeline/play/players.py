"""Players: how they are recognised, and how they get back into their account on another device."""

import hashlib
import secrets
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection

from pipeline.database import players
from pipeline.database.players import Account as Account
from pipeline.inputs.names import generated_name
from pipeline.play.refusals import Refusal, unknown_token

GUEST_LIFETIME = 180 * 86_400_000  # of a guest who has nothing to lose, in milliseconds
MAX_DEVICES = 20
# Crockford's base 32 has no letter that is easily taken for another. Twenty of its digits are 100 bits.
_CODE_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOK_ALIKES = str.maketrans("OIL", "011")


class Login(NamedTuple):
    """Whom a request acts for."""

    digest: str
    by_site: bool = False  # a site's player needs no signing up

    @classmethod
    def of_guest(cls, token: str) -> "Login":
        return cls(_digest(f"guest:{token}"))

    @classmethod
    def of_site(cls, site_id: str) -> "Login":
        return cls(_digest(f"site:{site_id}"), by_site=True)


def new_id() -> str:
    return secrets.token_hex(12)


def new_account(login: Login, name: str | None = None) -> Account:
    id = new_id()
    return Account(id, name or generated_name(id), login.digest)


def add_guest(connection: Connection, name: str | None, now: int) -> tuple[Account, str]:
    """The new player and their token, which is not kept."""
    token = secrets.token_urlsafe(32)
    account = new_account(Login.of_guest(token), name)
    players.add_accounts(connection, [account], expires=now + GUEST_LIFETIME)
    return account, token


def find_accounts(connection: Connection, logins: list[Login]) -> list[Account | None]:
    found = players.accounts_by_login(connection, {login.digest for login in logins})
    return [found.get(login.digest) for login in logins]


def admit(connection: Connection, logins: Collection[Login]) -> dict[str, Account]:
    """The accounts by their login's digest. A site's new players get one, but an unknown token does not."""
    wanted = set(logins)
    found: dict[str, Account] = {}
    while wanted:
        found |= players.accounts_by_login(connection, [login.digest for login in wanted], hold=True)
        if wanted := {login for login in wanted if login.by_site and login.digest not in found}:
            players.add_accounts(connection, [new_account(login) for login in wanted])
    return found


def new_recovery_code(connection: Connection, player: str) -> str:
    """It replaces the player's earlier code. Only its hash is kept."""
    if not players.lock_accounts(connection, [player]):
        raise unknown_token()
    code = "-".join("".join(secrets.choice(_CODE_DIGITS) for _ in range(5)) for _ in range(4))
    players.update_player(connection, player, recovery=_code_digest(code))
    return code


def recover(connection: Connection, code: str, now: int) -> tuple[Account, str]:
    """The code's player, and a further token for them."""
    if (account := players.account_by_recovery(connection, _code_digest(code))) is None:
        raise Refusal("unauthorized", "no player has this recovery code")
    token = secrets.token_urlsafe(32)
    players.add_device(connection, account.id, Login.of_guest(token).digest, now, MAX_DEVICES)
    return account, token


def _code_digest(code: str) -> str:
    """A code that was copied by hand may differ in case, spaces, dashes and look-alike letters."""
    return _digest("code:" + "".join(filter(str.isalnum, code)).upper().translate(_LOOK_ALIKES))


def _digest(secret: str) -> str:
    """Tokens and codes are long and random, so they need neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
