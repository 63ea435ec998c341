"""Whether a memory is of something good or bad, by its words. The member can always say otherwise."""

import re

from domain.memory.model import Quality

_GOOD = (
    r"love[ds]?|enjoy\w*|happy|happiest|glad|proud|excited|exciting|thrilled|grateful|thankful|relieved"
    r"|delighted|great|wonderful|amazing|awesome|fantastic|brilliant|lovely|beautiful|fun|good|nice|best"
    r"|perfect|yay|won(?!'t)|aced|nailed|passed(?! away| out| on)|promoted|promotion|graduated|engaged"
    r"|married|wedding|born|celebrat\w+|finished|accepted|hired|recovered|succe\w+|laughed"
    r"|got (?:the job|a raise|an offer)|[🎉🥳😀😄😊😍🥰❤]"
)
_BAD = (
    r"hate\w*|sad|upset|angry|furious|annoy\w+|frustrat\w+|worr\w+|anxious|scared|afraid|stress\w*|lonely"
    r"|depress\w+|miserable|awful|terrible|horrible|bad|badly|worst|worse|exhausted|ashamed|embarrass\w+"
    r"|regret\w*|disappoint\w+|cried|crying|hurts?|pain(?:ful)?|sick|ill|injur\w+|accident|died|death"
    r"|funeral|passed away|cancer|fail\w*|lost|fired|rejected|dumped|divorc\w+|stolen|robbed"
    r"|argu(?:ed|ment)|laid off|broke up|[😢😭😞😡💔]"
)
_DENIED = r"(?:not|never|no longer|\w+n't)\s+(?:\w+\s+){0,2}?"
_FELT = re.compile(rf"(?<!\w)(?P<denied>{_DENIED})?(?:(?P<good>{_GOOD})|{_BAD})(?!\w)")
_OPENING = 600  # sets the tone, and bounds the work


def quality_of(text: str) -> Quality:
    balance = 0
    for found in _FELT.finditer(text[:_OPENING].lower().replace("’", "'")):
        if found["good"]:
            balance += -1 if found["denied"] else 1
        elif not found["denied"]:
            balance -= 1
    return Quality.POSITIVE if balance > 0 else Quality.NEGATIVE if balance < 0 else Quality.NEUTRAL
