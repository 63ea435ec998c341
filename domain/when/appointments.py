"""Whether a memory says that its writer is occupied or absent. In doubt it does not."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from domain.reminders import RepeatUnit, wall_time
from domain.time import local
from domain.when.lengths import day_after
from domain.when.phrase import one_day
from domain.when.pieces import (
    MIDNIGHT,
    SPELLED,
    UNTIL,
    BadTime,
    CalendarUnit,
    Duration,
    NamedDay,
    NamedZone,
    PartOfDay,
    Piece,
    Role,
    TimeOfDay,
)
from domain.when.ranges import TO, spelled_out
from domain.when.scanning import every, pieces_in

# These are said of many things, so they count only of the writer: not in "the episode is out at 9".
_STATES = "busy|unavailable|afk|offline|away|out|off|sick|ill|unwell"
# The time is of something else in "woke at 3 before the exam" and "the doctor gave me pills to take at 8".
_MERELY_MENTIONED = r"\b(?:before|after|about|during|of|(?<!out )(?<!going )(?<!went )for|until)\b"
_MAX_OTHER_WORDS = 2
_MAX_NUMBERS = 12
_PAST = r"\b(?:was|were|had|went|spent|took|been|stayed|called|earlier)\b"
_AFTER_DARK = r"\b(?:dinner|drinks|party|concert|gig|cinema|movie|theat(?:re|er)|date)\b"


_ONE_DAY = timedelta(days=1)


# -- Whether a sentence says that its writer is, was or will be occupied. In doubt it does not.


_EVENTS = """
appointment appt dentist dental doctor dr gp physio physiotherapy physiotherapist therapy therapist
counselling counseling optician orthodontist dermatologist vet hospital clinic surgery operation checkup
check-up scan mri vaccination haircut hairdresser barber massage meeting meetup call standup stand-up sync
interview presentation demo workshop webinar seminar lecture class lesson tutorial tutoring lab exam test
viva course training conference offsite retro supervision breakfast brunch lunch dinner coffee drinks party
wedding funeral ceremony graduation date concert gig cinema movie theatre theater museum church mosque
synagogue temple choir rehearsal practice gym workout yoga pilates swim swimming run running jog walk hike
hiking climbing cycling football soccer tennis squash badminton basketball volleyball golf match flight
flying train bus ferry drive driving commute commuting travelling traveling airport errand shopping
groceries nap break shift volunteering babysitting pickup seeing visit visiting viewing plumber
electrician court bank session review recital tournament cleaning inspection
"""
_ABSENCES = (
    r"(?:off )?sick(?: leave| day)?|(?:on )?(?:holidays?|vacation|pto|ooo)|(?:on|annual|parental) leave"
    r"|days? off|off(?: work)?|out of (?:the )?(?:office|town)|away|ill|unwell|travell?ing|offline"
    r"|(?:business |work |road |school )?trip|conference|offsite|hospital|jury duty|moving house"
)
EVENT = rf"\b(?:{'|'.join(_EVENTS.split())}|1:1|pick(?:ing)? up|{_ABSENCES}|{_STATES})(?:e?s|'s)?\b"
# All that may stand before an absence of whole days: "Sam is off sick today" excuses nobody.
_OWN_WORDS = """
i i'm im i'll i've we we're we'll am are was were will be been being going go went have had having got take
taking took staying stayed called calling feeling home at in on a an the my our to for still so just
remember that note
"""
_OWN = rf"(?:{'|'.join(_OWN_WORDS.split())})"
_OWN_ABSENCE = (
    rf"\W*(?:{_OWN}\W+)*(?:{_ABSENCES})"
    r"(?:\W*$|\W*[,(:]|\W+(?:in|(?<!sick )to|at|with|for|from|on|because|visiting|and|so|again|all)\b)"
)
_NOT_ONE_OCCASION = (
    r"\?|n't\b|\b(?:not|no|never|dont|cant|wont|didnt|cancel\w*|postponed|moved|rescheduled|skip\w*|missed"
    r"|called off|usually|normally|always|often|sometimes|typically|generally|tends?|used to|every|each|per"
    r"|daily|weekly|most|(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|weekends|mornings|afternoons"
    r"|evenings|nights|(?<!for )an? (?:day|week|month|year)(?! off)|ago|last (?:year|month)"
    r"|(?:in|since) (?:19|20)\d\d|if|maybe|might|could|should|would|wish|hope|likes?|loves?|hates?|prefers?"
    r"|favou?rite|best|remind|opens?|closes?|closed|costs?|paid|price|won|lost|scored?|ended|finished|ends"
    r"|learn(?:ed|t)|started|began|comes|runs|takes|(?:in|at) this (?!morning|afternoon|evening)\w+"
    r"|due|deadline|expires?|book|said|says|told|out of (?!office|town|the office))\b"
)
_SOMEBODY_ELSE = (
    r"\b(?:he|she|they|his|her|their|you|your)\b(?! (?:to|at|for|up)\b)"
    r"|\b(?!(?:i|we|ve|ll|there|it|that|and)\b)\w+ (?:is|are|was|were|has|have|had|will|goes|went|got)\b"
    r"|\b(?!(?:it|there|let|that)\b)\w+'s(?! (?:\w+ )?(?:party|wedding|funeral|graduation|concert|gig|for)\b)"
)
_WHAT_MAY_FOLLOW = (
    rf"(?:\W+{EVENT}){{0,3}}(?: (?!\w+ed\b)[\w']+){{0,2}}?\s*"
    r"(?:$|[^\w\s']|\b(?:at|in|on|with|for|from|to|and|so|about|between|until|till|is|was|starts|all)\b)"
)
_TIME_LIKE = (
    r"\d ?(?:[ap]\.?m|[:.h]\d|-|to |un?til|till)|clock|noon|midnight|half |quarter |for the next|in an hour"
    r"|\ball (?:day|morning)|<t:|@"
    r"|(?:\b(?:at|from|until|till|between|around|in|for)|day|morrow|night|morning|evening)"
    rf" (?:\d|an h|{SPELLED})"
)


def may_be_appointment(sentence: str) -> bool:
    """Far cheaper than reading its times."""
    is_timed = re.search(_TIME_LIKE, sentence) and re.search(EVENT, sentence)
    if not (is_timed or re.search(rf"\b(?:{_ABSENCES})\b", sentence)):
        return False
    return len(re.findall(r"\d+", sentence)) <= _MAX_NUMBERS and not re.search(_NOT_ONE_OCCASION, sentence)


def is_own(words: str) -> bool:
    """`words` is the sentence without its times."""
    event = re.search(EVENT, words)
    if event is None or any(other.start() < event.start() for other in re.finditer(_SOMEBODY_ELSE, words)):
        return False
    lead = re.split(r"[,:]| - ", words[: event.start()])[-1]
    others = [word for word in re.findall(r"[^\W\d][\w']*", lead) if not re.fullmatch(_OWN, word)]
    allowed = 0 if re.fullmatch(_STATES, event[0]) else _MAX_OTHER_WORDS
    return (
        len(others) <= allowed
        and not re.search(_MERELY_MENTIONED, lead)
        and re.match(_WHAT_MAY_FOLLOW, words[event.end() :]) is not None
    )


def is_own_absence(words: str) -> bool:
    return re.match(_OWN_ABSENCE, words) is not None


def is_past(sentence: str) -> bool:
    return re.search(_PAST, sentence) is not None


def is_after_dark(sentence: str) -> bool:
    return re.search(_AFTER_DARK, sentence) is not None


# -- A memory's sentence with its times picked out, and numbers that are no times left in its words.


@dataclass(frozen=True)
class Sentence:
    text: str
    pieces: list[Piece]
    zone: str
    now: int

    @property
    def today(self) -> date:
        return local(self.now, self.zone).date()

    @property
    def words(self) -> str:
        """What is left without the times."""
        text = self.text
        for piece in reversed(self.pieces):
            text = text[: piece.start] + text[piece.end :]
        return " ".join(text.split())

    def date_of(self, day: NamedDay) -> date:
        return day.earlier if day.earlier and is_past(self.text) else day.on

    def joins(self, first: Piece, second: Piece) -> bool:
        """Whether the two are the ends of a range."""
        gap = self.text[first.end : second.start].strip()
        if gap == "and":
            return "between" in self.text[: first.start]
        return re.fullmatch(TO, gap) is not None or (not gap and re.match(UNTIL, second.text) is not None)


def sentence_of(text: str, zone: str, now: int) -> Sentence | None:
    text = spelled_out(text)
    pieces = pieces_in(text, local(now, zone).date(), repeats=False)
    if every(BadTime, pieces):
        return None
    pieces = [each for each in pieces if not (isinstance(each.meaning, NamedDay) and each.meaning.bare)]
    after_a_clock = {piece.end + 1 for piece in pieces if isinstance(piece.meaning, TimeOfDay)}
    pieces = [
        each for each in pieces if not isinstance(each.meaning, NamedZone) or each.start in after_a_clock
    ]
    named = every(NamedZone, pieces)
    sentence = Sentence(text, pieces, named[0].name if named else zone, now)
    return sentence if pieces and is_own(sentence.words) else None


# -- An absence without a time of day: "off sick today", "on holiday from 3 to 10 August".


_A_TURN = {
    RepeatUnit.WEEK: relativedelta(weeks=1),
    RepeatUnit.MONTH: relativedelta(months=1),
    RepeatUnit.YEAR: relativedelta(years=1),
}


def whole_days(sentence: Sentence) -> tuple[int, int] | None:
    words = re.sub(rf"(?:^| )(?:{TO}|between|and)(?= |$)(?! \w)|^(?:{TO}|from) ", " ", sentence.words)
    all_day = re.search(r"\ball (?:day|morning|afternoon)\b", sentence.text)
    if not (all_day or is_own_absence(words)) or every(TimeOfDay, sentence.pieces):
        return None
    if not (found := _first_and_last(sentence)):
        return None
    parts = every(PartOfDay, sentence.pieces)
    start, end = (parts[0].start, parts[-1].end) if parts and found[0] == found[1] else (0, MIDNIGHT)
    return wall_time(found[0], start, sentence.zone), wall_time(found[1], end, sentence.zone)


def _first_and_last(sentence: Sentence) -> tuple[date, date] | None:
    pieces = [piece for piece in sentence.pieces if isinstance(piece.meaning, NamedDay)]
    days = every(NamedDay, pieces)
    if any(day.covers in (CalendarUnit.MONTH, CalendarUnit.YEAR) for day in days):
        return None  # "holiday in August" is some of it
    today = sentence.today
    for cut in range(1, len(pieces)):
        is_a_pair = len(days) == 2 and days[1].on - days[0].on == _ONE_DAY  # "today and tomorrow"
        if is_a_pair or sentence.joins(pieces[cut - 1], pieces[cut]):
            first, last = one_day(days[:cut], today), one_day(days[cut:], today)
            return _range(sentence, first, last) if first and last else None
    day = one_day(days, today)
    if day and day.role is Role.UNTIL:  # they may be back on that day, unless it is "through"
        return today, day.on if pieces[0].text.startswith("thr") else day.on - _ONE_DAY
    return _lasting(sentence, day)


def _range(sentence: Sentence, first: NamedDay, last: NamedDay) -> tuple[date, date]:
    start, end = sentence.date_of(first), sentence.date_of(last)
    if end < start and first.comes_every is RepeatUnit.YEAR and first.earlier:  # it has begun
        start = first.earlier
    elif end < start and last.comes_every:
        end += _A_TURN[last.comes_every]
    return start, end + timedelta(days=last.days - 1)


def _lasting(sentence: Sentence, day: NamedDay | None) -> tuple[date, date] | None:
    start = sentence.date_of(day) if day else sentence.today
    for length in every(Duration, sentence.pieces):
        if length.role is not Role.FOR or length.time or (not day and is_past(sentence.text)):
            return None
        return start, day_after(start, length) - _ONE_DAY
    if day:
        return start, start + timedelta(days=day.days - 1)
    is_today = any(part.days_ahead == 0 for part in every(PartOfDay, sentence.pieces))
    return (start, start) if is_today else None
