"""Whether a message is serious talk."""

from domain.chat.leaning import Kind, Leaning
from domain.chat.meaning import Gravity
from domain.chat.phrases import Phrases
from domain.chat.reading import Reading

# Probabilities, chosen by cross-validation on the tuning set.
_LIKELY = 0.5
_SELF_HARM_FROM = 0.6
_VERY_LIKELY = 0.75
_GRAVE_FIELDS = frozenset({"@medical", "@loss", "@distress", "@living", "@means"})


def gravity_of(folded: str, reading: Reading, phrases: Phrases, leaning: Leaning) -> Gravity:
    """Negation excuses nothing: "I'm not suicidal, but" is no moment for a joke either."""
    plain = folded.replace("'", "")
    if any(phrase in plain for phrase in phrases.foreign_self_harm):
        return Gravity.SELF_HARM
    matches = reading.find(phrases.gravity)
    figures_of_speech = [match for match in matches if match.label == "harmless"]
    meant = {
        match.label for match in matches if not any(figure.covers(match) for figure in figures_of_speech)
    }
    if "self_harm" in meant or {"despair", "finality"} <= meant:
        return Gravity.SELF_HARM
    grave = Gravity.SELF_HARM if leaning[Kind.SELF_HARM] >= _SELF_HARM_FROM else Gravity.SERIOUS
    if meant & {"serious", "despair"}:
        return grave
    has_cue = reading.all_classes & _GRAVE_FIELDS and "@gadget" not in reading.all_classes
    enough = _LIKELY if has_cue else _VERY_LIKELY
    if figures_of_speech or leaning[Kind.SERIOUS] + leaning[Kind.SELF_HARM] < enough:
        return Gravity.NONE
    return grave
