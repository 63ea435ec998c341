"""Errors whose text is written for the person who asked. Raising one rolls the transaction back."""


class Refusal(Exception):
    """What was asked cannot be done, and the text says why."""


class TooLarge(Refusal):
    """A size limit was passed."""


class Unreadable(Refusal):
    """The input is not in the format that was expected at all."""


class Conflict(Refusal):
    """The request contradicts an earlier one."""


class NotAllowed(Refusal):
    """The caller is known, and may not do this."""


class UnknownToken(Refusal):
    """The caller could not be identified."""


class TooFast(Refusal):
    """A rate limit was passed. The same request will be accepted later."""

    def __init__(self, text: str, retry_seconds: int = 60) -> None:
        super().__init__(text)
        self.retry_seconds = retry_seconds


class OutOfRange(Refusal):
    """A value was understood, and is beyond its limits."""


class NotStarted(NotAllowed):
    def __init__(self, text: str = "I don't keep anything about you yet. Run `/start` first.") -> None:
        super().__init__(text)
