"""What a short statement is about, where only one answer can be true at a time.

"My sister is a nurse" and "my sister is visiting" are both true, so only such things as a home, a job,
a number or a favourite get a topic.
"""

import re

_LONGEST_FACT = 160
_SPEAKER = re.compile(r"(\w+): ")
_LEAD_IN = re.compile(r"(?:(?:actually|update|btw|fyi|correction|so|now|oh|ok|okay|also|well)\b[,:! ]*)+")
_CONTRACTIONS = {"i'm": "i am", "im": "i am", "i've": "i have", "we're": "we are", "we've": "we have"}
_CONTRACTIONS |= {"don't": "do not", "doesn't": "does not", "favorite": "favourite", "fav": "favourite"}
_CONTRACTIONS |= {"color": "colour", "wi-fi": "wifi", "e-mail": "email", "bday": "birthday"}
_MORE_THAN_A_FACT = re.compile(r"\?|[.!;] +\w|\n|\b(?:used to|might|maybe|wish|if|would|back then)\b")

_NOW = r"(?:(?:have|has|am|are|is|just|now|recently|finally|currently|already|actually) )*"
_WHO = rf"(?P<who>i|we|my \w+|(?!he |she |they |it |you )\w+) {_NOW}"
_PLACE = (
    r"(?!(?:the|a|an|my|our|another) (?!netherlands|uk|us|usa|states|philippines|hague|new (?:flat"
    r"|house|apartment)))"
)
_NOT_WHEN = r"(?!\d|(?:the )?(?:night|home|morning|evening|weekend)s?\b)"
_OF_A_PERSON = {
    "home": rf"(?:lives?|living|based|settled) in |(?:moved|relocated) (?:back |house )?to {_PLACE}"
    rf"|moved from \S+ to ",
    "employer": rf"(?:(?:works?|employed) (?:now )?(?:at|for)|working (?:now )?at) {_NOT_WHEN}|"
    r"(?:started|got) a "
    r"(?:new )?job (?:at|with) "
    r"|started working (?:at|for) |(?:quit|left) (?:my|her|his) job",
    "occupation": r"(?:works?|working) as |got a (?:new )?job as ",
    "school": rf"(?:study|studies|studying) at {_NOT_WHEN}",
    "car": r"drives? an? |(?:bought|got) a new car",
    "phone": r"(?:bought|got) a new phone\b(?! number| case)",
    "age": r"turned \d+\b|\d+ years old|(?<=am )\d\d(?: now)?$",
    "diet": r"(?:no longer |not |became |went )?(?:a )?(?:vegetarian|vegan|pescatarian)\b",
    "relationship": r"(?:got )?(?:single|engaged|married|divorced)(?: now| again)?$",
}
_PERSONAL = [(topic, re.compile(f"{_WHO}(?:{words})")) for topic, words in _OF_A_PERSON.items()]
_TASTE = re.compile(
    r"(?P<who>i) (?:(?:really|now|actually|no longer|do not) )*(?:like|love|hate|enjoy|dislike|can't stand) "
    r"(?P<what>\w+(?: \w+){0,2}?)(?: now| any ?more| these days)?$"
)
_OWNED = re.compile(
    r"(?:(?:my|our|the) )?(?P<what>[\w' -]{2,50}?) (?:(?:has |was |got )?(?:been )?(?:changed|moved"
    r"|postponed) to"
    r"|(?:is|are)(?: now)?(?P<called> called| named)?) (?P<value>.+)"
)
_FILLER = {"new", "current", "next"}
_HAS_ONE_VALUE = {"name", "number", "address", "password", "passcode", "pin", "code", "combination", "email"}
_HAS_ONE_VALUE |= {"size", "username", "pronouns", "major", "timezone"}
# "My boss is Dana" names them, and "my boss is away" does not.
_NAMED = {"boss", "manager", "supervisor", "doctor", "dentist", "therapist", "landlord", "roommate"}
_NAMED |= {"partner", "boyfriend", "girlfriend", "employer", "bank", "gym", "team", "job"}
_NAMED |= {"car", "phone", "laptop"}
_COUNTED = {"rent", "salary", "budget", "weight", "goal", "locker", "room", "desk", "seat", "dose", "record"}
_DATED = {"birthday", "anniversary", "deadline"}
_A_DATE = re.compile(r"\d|day\b|\b(?:tomorrow|tonight|next|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)")
_ARTICLE = re.compile(r"(?:the|an?) (?:new (?:flat|house|apartment) in )?")
_NO_PLACE = re.compile(
    r"\d.*|next|tomorrow|\w+day|room|fear|hope|denial|linux|windows|mac(?:os)?|android|ios|\w*vim|emacs"
    r"|rust|python"
)
_SAME_AS = {"job": "occupation", "major": "subject"}

_QUESTION = re.compile(
    r"(where|what|who|how old) (?:do |does |am |is )?(i|we|my \w+|\w+)(?: (\w+))?(?: now| again)?"
)
_ASKS_FOR = {("where", "live"): "home", ("where", "lives"): "home", ("where", "work"): "employer"}
_ASKS_FOR |= {("where", "study"): "school", ("what", "do"): "occupation", ("what", "drive"): "car"}
_ASKS_FOR |= {("how old", ""): "age"}


def topic_asked_for(question: str) -> str:
    """For "where do I live?", which shares no word with "I moved to Lyon"."""
    found = _QUESTION.fullmatch(_without(_LEAD_IN, question.lower().strip("?!. ")))
    if not (found and (topic := _ASKS_FOR.get((found[1], found[3] or "")))):
        return ""
    return f"{'me' if found[2] in ('i', 'we') else found[2].replace('my ', 'me ')} {topic}"


def topic_of(text: str) -> str:
    """Empty where the text is not one such fact."""
    if len(text) > _LONGEST_FACT:
        return ""
    plain = " ".join(_CONTRACTIONS.get(word, word) for word in text.lower().replace("’", "'").split(" "))
    plain, me = _without(_LEAD_IN, plain.rstrip(".! ")), "me"
    if speaker := _SPEAKER.match(plain):
        plain, me = _without(_LEAD_IN, plain[speaker.end() :]), speaker[1]
    if _MORE_THAN_A_FACT.search(re.sub(r"\b(dr|mrs?|ms|st|prof)\.", "", plain)):
        return ""
    for topic, pattern in _PERSONAL:
        if found := pattern.match(plain):
            who = me if found["who"] in ("i", "we") else found["who"].replace("my ", f"{me} ")
            if topic not in ("home", "employer") or _names_a_place(plain[found.end() :], text):
                return f"{who} {topic}"
    if found := _TASTE.match(plain):
        return f"{me} taste for {found['what']}"
    return _owned(plain, text, me)


def _owned(plain: str, as_written: str, me: str) -> str:
    found = _OWNED.match(plain)
    names = (
        [word.removesuffix("'s") for word in found["what"].split() if word not in _FILLER] if found else []
    )
    if not (found and names):
        return ""
    value, thing = found["value"], names[-1]
    names_it = _is_a_name(value.split()[0], as_written) or re.match("an? ", value)
    single = (
        "favourite" in names
        or (
            thing in _HAS_ONE_VALUE and not re.match(r"(?:too|so|very|really|hard|not|wrong|coming)\b", value)
        )
        or (
            thing in _NAMED
            and (found["called"] or names_it)
            and not re.match(r"an? (?:bit|pain|joke|mess)", value)
        )
        or (thing in _DATED and _A_DATE.search(value))
        or (thing in _COUNTED and re.search(r"\d", value))
    )
    if found["called"] and thing not in _NAMED:
        names, single = [*names, "name"], True
    return " ".join([me, *(_SAME_AS.get(name, name) for name in names)]) if single else ""


def _names_a_place(value: str, as_written: str) -> bool:
    """Not "I live in fear of deadlines", "I moved to Linux" or "the meeting moved to Friday"."""
    first = _without(_ARTICLE, value).partition(" ")[0]
    return not _NO_PLACE.fullmatch(first) and (len(value.split()) <= 2 or _is_a_name(first, as_written))


def _is_a_name(word: str, as_written: str) -> bool:
    return bool(
        re.search(rf"(?<!^)\b{re.escape(word.capitalize())}|\b{re.escape(word.upper())}\b", as_written)
    )


def _without(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text
