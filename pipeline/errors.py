"""Ways in which a run ends early that are not the fault of its input."""

import signal

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

# What a row with missing or absurd values can raise when it is replayed.
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


class RunFailed(RuntimeError):
    """The work could not be done. The message is written for the operator."""


# The signals that asked this process to stop. A library may dress the interruption up as an error of its
# own, so whoever goes on after errors looks here first.
signals_received: list[int] = []
