"""What each figure in a message is: whose it is, and what it is a price of."""

from dataclasses import dataclass
from enum import StrEnum, auto

from domain.deals.reading.message import Message
from domain.deals.reading.tokens import Figure, Unit


class Stance(StrEnum):
    """Each is a section of figures.yaml. Of several that fit, the first counts."""

    NOT_MONEY = auto()
    INSISTED = auto()  # asked, though it reads like one of those below: "not under 1,400"
    REFUSED = auto()
    OURS = auto()
    ASIDE = auto()  # their costs, a guess at our budget
    ELSEWHERE = auto()  # what others paid
    FINAL = auto()  # "for you, 1,300"
    EARLIER = auto()  # what they asked or hoped before
    USUAL = auto()
    REACH = auto()  # "my last one hit 2,000"
    ASKED = auto()
    PLAIN = auto()  # no cue, but it stands where a price could
    STRAY = auto()


class Basis(StrEnum):
    """Likewise."""

    WHOLE = auto()
    CPM = auto()
    PER_VIEW = auto()
    PER_OTHER = auto()  # an hour, a month
    SHARE = auto()  # "120% of that"
    LESS = auto()
    MORE = auto()
    MORE_CPM = auto()
    PERHAPS_MORE = auto()  # "bump it 200", but "bump it 1,200"
    EACH = auto()
    INSTALMENT = auto()
    UNSAID = auto()


@dataclass(frozen=True, slots=True)
class Mention:
    at: int
    figure: Figure
    stance: Stance
    basis: Basis


def mentions_in(message: Message) -> list[Mention]:
    places = {label: message.places(label) for label in (*Stance, *Basis)}
    return [
        Mention(
            at,
            figure,
            _stance(message, at, figure, [stance for stance in Stance if at in places[stance]]),
            next((basis for basis in Basis if at in places[basis]), Basis.UNSAID),
        )
        for at, figure in message.figures()
    ]


def _stance(message: Message, at: int, figure: Figure, fitting: list[Stance]) -> Stance:
    stance = fitting[0] if fitting else Stance.PLAIN
    if stance is Stance.ELSEWHERE and Stance.USUAL in fitting:
        return Stance.USUAL
    if stance in (Stance.FINAL, Stance.ASKED, Stance.PLAIN) and message.follows("@not", at):
        return Stance.REFUSED
    if stance is Stance.PLAIN and message.follows("@past", at):
        return Stance.ELSEWHERE
    # Before a plural that we do not know, a figure counts something.
    is_counting = message.tokens[at + 1].word.endswith("s") or message.has("#year", at, at + 1)
    return Stance.STRAY if not fitting and (is_counting or figure.unit is not Unit.PLAIN) else stance
