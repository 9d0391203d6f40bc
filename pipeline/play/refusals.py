"""Why a request is refused: a stable code, and the HTTP status that belongs to it."""

# Programs rely on these, so a code may be added but never changed.
STATUS = {
    "unreadable": 400,
    "unauthorized": 401,
    "guests_off": 403,
    "day_open": 403,
    "no_seat": 403,
    "not_host": 403,
    "hidden": 403,
    "forbidden": 403,
    "not_found": 404,
    "no_puzzle": 404,
    "method_not_allowed": 405,
    "stale_turn": 409,
    "game_over": 409,
    "puzzle_changed": 409,
    "out_of_turn": 409,
    "room_full": 409,
    "not_started": 409,
    "game_running": 409,
    "too_many_events": 409,
    "too_large": 413,
    "invalid": 422,
    "bad_notation": 422,
    "illegal_move": 422,
    "rate_limited": 429,
    "too_many_games": 429,
    "internal": 500,
    "busy": 503,
    "database_away": 503,
    "store_unreadable": 503,
}


class Refusal(Exception):
    """`code` is a key of `STATUS`. `retry_after` is the number of seconds after which a retry may succeed."""

    def __init__(self, code: str, detail: str, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.code, self.detail, self.retry_after = code, detail, retry_after


def unknown_token() -> Refusal:
    return Refusal("unauthorized", "the token is unknown, or its player was erased")
