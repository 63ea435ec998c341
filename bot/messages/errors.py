import re

from bot.messages.help import GET_STARTED
from bot.messages.model import Message
from bot.messages.words import plain
from domain.refusal import NotStarted, Refusal
from storage.errors import SaveFailed, SaveUncertain

# A refusal quotes what the member typed in double quotes, and has none of its own.
_QUOTED = re.compile(r'(?<=").*(?=")', re.DOTALL)


def explain(error: BaseException) -> Message:
    if isinstance(error, NotStarted):
        return Message(str(error), rows=((GET_STARTED,),))
    if isinstance(error, Refusal):
        return Message(_QUOTED.sub(lambda typed: plain(typed[0]), str(error)))
    if isinstance(error, SaveUncertain):
        return Message(
            f"Saving failed: {error}. I can't tell whether that was kept, so check before repeating it."
        )
    if isinstance(error, SaveFailed):
        return Message(f"Saving failed: {error}. Nothing was changed. Try again in a little while.")
    return Message("Something went wrong on my side, and nothing was changed. It is in the operator's log.")
