"""Whether a sentence says that its writer is, was or will be occupied. In doubt it does not."""

import re

_EVENTS = """
appointment appt dentist dental doctor dr gp physio physiotherapy physiotherapist therapy therapist counselling
counseling optician orthodontist dermatologist vet hospital clinic surgery operation checkup check-up scan mri
vaccination haircut hairdresser barber massage meeting meetup call standup stand-up sync 1:1 interview
presentation demo workshop webinar seminar lecture class lesson tutorial tutoring lab exam test viva course training
conference offsite retro supervision breakfast brunch lunch dinner coffee drinks party wedding funeral ceremony
graduation date concert gig cinema movie theatre theater museum church mosque synagogue temple choir rehearsal
practice gym workout yoga pilates swim swimming run running jog walk hike hiking climbing cycling football soccer
tennis squash badminton basketball volleyball golf match flight flying train bus ferry drive driving commute
commuting travelling traveling airport errand shopping groceries nap break shift volunteering babysitting pickup
picking seeing visit visiting viewing plumber electrician court bank busy unavailable afk offline away out
"""
_ABSENCES = (
    r"(?:off )?sick(?: leave| day)?|(?:on )?(?:holidays?|vacation|pto|ooo)|(?:on|annual|parental) leave"
    r"|days? off|off(?: work)?|out of (?:the )?(?:office|town)|away|ill|unwell|travell?ing|offline"
    r"|(?:business |work |road |school )?trip|conference|offsite|hospital|jury duty|moving house"
)
EVENT = rf"\b(?:{'|'.join(_EVENTS.split())}|{_ABSENCES})(?:e?s|'s)?\b"
# All that may stand before an absence of whole days: "Sam is off sick today" excuses nobody.
_OWN_WORDS = (
    "i i'm im i'll i've we we're we'll am are was were will be been being going go have had "
    "having got take taking "
    "took staying stayed called calling feeling home at in on a an the my our to for still so "
    "remember that note"
)
_OWN_ABSENCE = (
    rf"\W*(?:(?:{'|'.join(_OWN_WORDS.split())})\W+)*(?:{_ABSENCES})"
    r"(?:\W*$|\W*[,(:]|\W+(?:in|to|at|with|for|from|on|because|visiting|and|so|again|all)\b)"
)
_NOT_ONE_OCCASION = (
    r"\?|n't\b|\b(?:not|no|never|dont|cant|wont|didnt|cancel\w*|postponed|moved|rescheduled|skip\w*|missed|called off"
    r"|usually|normally|always|often|sometimes|typically|generally|tends?|used to|every|each|per|daily|weekly|most"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|weekends|mornings|afternoons|evenings|nights"
    r"|(?<!for )an? (?:day|week|month|year)(?! off)|ago|last (?:year|month)|(?:in|since) (?:19|20)\d\d"
    r"|if|maybe|might|could|should|would|wish|hope|likes?|loves?|hates?|prefers?|favou?rite|best|remind"
    r"|opens?|closes?|closed|costs?|paid|price|won|lost|scored?|ended|finished|ends|due|deadline|expires?"
    r"|book|said|says|told|(?:came|comes|coming|ran|turns?|turned|found|sold|went) out|out of (?!office|town|the office))\b"
)
_SOMEBODY_ELSE = (
    r"\b(?:he|she|they|his|her|their|you|your)\b(?! (?:to|at|for|up)\b)"
    r"|\b(?!(?:i|we|there|it|that|and)\b)\w+ (?:is|are|was|were|has|have|had|will|goes|went|got|takes|leaves)\b"
    r"|\b(?!(?:it|there|let|that)\b)\w+'s(?! (?:\w+ )?(?:party|wedding|funeral|graduation|concert|gig|for)\b)"
)
_PAST = r"\b(?:was|were|had|went|spent|took|been|stayed|called|earlier)\b"
_AFTER_DARK = r"\b(?:dinner|drinks|party|concert|gig|cinema|movie|theat(?:re|er)|date)\b"


def may_be_appointment(sentence: str) -> bool:
    return bool(re.search(EVENT, sentence)) and not re.search(_NOT_ONE_OCCASION, sentence)


def is_own(words: str) -> bool:
    """`words` is the sentence without its times."""
    event = re.search(EVENT, words)
    return event is not None and not any(
        other.start() < event.start() for other in re.finditer(_SOMEBODY_ELSE, words)
    )


def is_own_absence(words: str) -> bool:
    return re.match(_OWN_ABSENCE, words) is not None


def is_past(sentence: str) -> bool:
    return re.search(_PAST, sentence) is not None


def is_after_dark(sentence: str) -> bool:
    return re.search(_AFTER_DARK, sentence) is not None
