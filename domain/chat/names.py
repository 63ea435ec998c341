"""The name by which somebody introduces themselves."""

import re
from typing import NamedTuple

_NAME = r"(?P<name>[^\W\d_]{2,20}(?:-[^\W\d_]{1,11})?)"
_BEFORE = r"(?:(?:hi|hey|hello|there|oh|ok|btw|please|pls|also|just|you can|u can|can you|can u)\W+){0,4}"
_AFTER = r"(?:,? (?:btw|by the way|please|pls|from now on))?\W*"
_TOLD = re.compile(rf"{_BEFORE}(?:call me|my name(?: is|'?s)|i go by) {_NAME}{_AFTER}", re.I)
_HINTED = re.compile(rf"{_BEFORE}(?:i'?m|i am) {_NAME}{_AFTER}", re.I)
_NO_NAME = re.compile(
    r"later|back|now|soon|tonight|tomorrow|sometime|maybe|crazy|stupid|lazy|names|that|it|anything|nothing"
    r"|whatever|wrong|weird|secret|private|not|please|pls|out|daddy|mommy|master"
    r"|again|asap|anytime|today|tmrw|tmr|(?:mon|tues|wednes|thurs|fri|satur|sun)day|boring|misspelled|misspelt",
    re.I,
)


class Introduction(NamedTuple):
    name: str
    sure: bool  # "I'm Noor" has the shape of "I'm French"


def introduction_in(text: str) -> Introduction | None:
    plain = text.strip().replace("’", "'")
    if (told := _TOLD.fullmatch(plain)) and not _NO_NAME.fullmatch(name := told["name"]):
        return Introduction(name.title() if name.islower() else name, sure=True)
    if (hinted := _HINTED.fullmatch(plain)) and not _NO_NAME.fullmatch(name := hinted["name"]):
        return Introduction(name, sure=False) if name.istitle() else None
    return None
