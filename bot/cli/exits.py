"""How a command ends."""

import contextlib
import signal
from collections.abc import Iterator


class Failure(Exception):
    """Ends a command with its text on standard error and exit code 1. A `Refusal` ends it with 2."""


@contextlib.contextmanager
def until_interrupted() -> Iterator[None]:
    """Ctrl-C and SIGTERM both end it quietly."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's background job inherits it ignored
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with contextlib.suppress(KeyboardInterrupt):
        yield
