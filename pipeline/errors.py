"""Ways in which a run ends early that are not the fault of its input."""

# What a row with missing or absurd values can raise when it is replayed.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


class RunFailed(RuntimeError):
    """The work could not be done. The message is written for the operator."""
