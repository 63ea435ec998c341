"""What a chat message was understood to mean."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Attitude(StrEnum):
    """Towards the bot, not towards the member's day."""

    FRIENDLY = auto()
    NEUTRAL = auto()
    HOSTILE = auto()


class Gravity(StrEnum):
    NONE = auto()
    SERIOUS = auto()
    SELF_HARM = auto()


class Intent(StrEnum):
    HOW_AM_I_DOING = auto()
    DAY_REPORT = auto()
    WEEK_REPORT = auto()
    TOP_APPS = auto()
    DISTRACTIONS = auto()
    STREAK = auto()
    GOAL = auto()
    WHY_SCORE = auto()

    PAUSE = auto()
    RESUME = auto()
    DONE = auto()
    THAT_WAS_WORK = auto()

    GREETING = auto()
    GOODBYE = auto()
    GOOD_NIGHT = auto()
    THANKS = auto()
    PRAISE = auto()
    AFFECTION = auto()
    APOLOGY = auto()
    INSULT = auto()
    LAUGHTER = auto()
    AGREE = auto()
    DISAGREE = auto()

    HOW_ARE_YOU = auto()
    WHO_ARE_YOU = auto()
    HELP = auto()
    PRIVACY = auto()
    JOKE = auto()
    MOTIVATE = auto()

    BAD_DAY = auto()
    TIRED = auto()
    BORED = auto()
    GOOD_NEWS = auto()
    PLANS = auto()

    SEXUAL = auto()
    REMEMBER_OR_REMIND = auto()
    QUESTION = auto()
    OTHER = auto()


class Talk(StrEnum):
    """Kinds of small talk. Of several in one message, the earliest here wins."""

    BE_NICER = auto()
    LEAVE_IT = auto()
    LONELY = auto()
    MISSING = auto()
    LET_DOWN = auto()
    SELF_DOUBT = auto()
    UNWELL = auto()
    BIRTHDAY = auto()
    PUZZLED = auto()
    LUCK = auto()
    NERVOUS = auto()
    SLEEPLESS = auto()
    FLAT = auto()
    GUESS_WHAT = auto()
    WANTS_TO_TALK = auto()
    ASK_ME = auto()
    MISSED_ME = auto()
    WELL_MET = auto()
    AGAIN = auto()
    CLOCK = auto()
    MY_NAME = auto()
    TASTES = auto()
    CHOICE = auto()
    PLEASED = auto()
    FINE = auto()
    ON_PETS = auto()
    ON_FAMILY = auto()
    ON_GOING_OUT = auto()
    ON_FOOD = auto()
    ON_READING = auto()
    ON_WATCHING = auto()
    ON_EXERCISE = auto()
    ON_WEATHER = auto()
    ON_TRAVEL = auto()
    ORDER = auto()


SUBJECTS = frozenset(talk for talk in Talk if talk.startswith("on_"))
CHANGES_STATE = frozenset({Intent.PAUSE, Intent.RESUME, Intent.DONE, Intent.THAT_WAS_WORK})
ASKS_FOR_DATA = frozenset(
    {
        Intent.HOW_AM_I_DOING,
        Intent.DAY_REPORT,
        Intent.WEEK_REPORT,
        Intent.TOP_APPS,
        Intent.DISTRACTIONS,
        Intent.STREAK,
        Intent.GOAL,
        Intent.WHY_SCORE,
    }
)


@dataclass(frozen=True)
class Meaning:
    intent: Intent
    attitude: Attitude
    gravity: Gravity
    confidence: float  # of the attitude, 0..1
    length: str = ""  # of a pause: "30m", "1h", "2 days"
    until: str = ""  # the end of a pause: "3pm", "14:30" or "tomorrow"
    day: str = ""  # that a question is about: "yesterday", "monday", "2026-03-04"; empty for today
    talk: Talk | None = None
    is_english: bool = True  # some word of it is known, or a figure
