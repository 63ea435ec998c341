"""One unit saves a member's message, the change of mood, and the reply or the task that will write it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.messages.chat import notices
from bot.messages.chat.compose import compose
from bot.messages.chat.speaker import Said, Speaker
from bot.messages.model import Message
from bot.services import replies
from bot.services.call import Call
from bot.services.chat.grounds import Grounds, Setting
from bot.services.chat.replying import Address, answer
from bot.services.flows import chat_small_talk, pending_replies, world
from bot.services.flows.chat_facts import grounds_for
from bot.services.memory import views as memory_views
from bot.services.mood.feelings import Feelings
from domain.chat.meaning import Attitude, Gravity, Meaning
from domain.chat.small_talk import Lately, in_context
from domain.chat.turns import PRIVATE, Turn
from domain.mood import voice
from domain.mood.events import SERIOUS_LASTS
from domain.mood.model import Event
from domain.time import DAY
from storage import chat, inbox, members
from storage.memory import forgetting

REPLIES_REMEMBERED = 40
_EVENTS = {
    Attitude.FRIENDLY: Event.POSITIVE_MESSAGE,
    Attitude.HOSTILE: Event.NEGATIVE_MESSAGE,
    Attitude.NEUTRAL: Event.NEUTRAL_MESSAGE,
}


@dataclass(frozen=True)
class Heard:
    id: int  # of the message or the interaction
    text: str
    meaning: Meaning
    address: Address
    public: bool = False
    late: bool = False  # written too long ago to act on
    moves_cursor: bool = False  # every DM before it has been answered
    vector: Sequence[float] | None = None
    lately: Lately = field(default_factory=Lately)

    @property
    def place(self) -> int:
        return (self.address.channel_id or PRIVATE) if self.public else PRIVATE


def hear(call: Call, heard: Heard) -> None:
    if not _is_new(call, heard):
        return
    lately = chat_small_talk.lately(call, heard.place)
    heard = replace(heard, meaning=in_context(heard.meaning, lately), lately=lately)
    feelings = Feelings(call)
    kept = _take_to_heart(call, feelings, heard)
    speaker = _speaker(call, feelings, heard)
    grounds, said = _rules_reply(call, feelings, speaker, heard, notices.TOO_LATE if heard.late else "")
    wanted = call.installation.model is not None and call.member.uses_model and not grounds.final
    notice = replies.take_model_notice(call) if wanted else ""
    consulted = wanted and not notice  # they may want to turn it off first
    if said.remarked or (consulted and speaker.may_remark):
        feelings.mood = replace(feelings.mood, remarked_at=call.now)
    feelings.mood = replace(feelings.mood, welcome_until=0)
    if grounds.unkept:
        feelings.unsaved = [replace(entry, message="") for entry in feelings.unsaved]
    if grounds.learned:
        feelings.feel(Event.DISCOVERY)
    world.after_chat(call, feelings)
    feelings.save()

    at = chat.free_instant(call.db, call.user_id, call.now)
    turn = Turn(at, heard.place, kept, said.text, said.lines, speaker.delivery)
    for memory_id in grounds.mentions:
        forgetting.mention(call.db, call.user_id, memory_id, at)
    if grounds.situation == "recalled":
        memory_views.note_recalled(call, grounds.mentions)
    if consulted:
        voiced = (speaker.delivery.most_words, speaker.welcome, speaker.may_remark)
        pending = pending_replies.Pending(
            heard.address, heard.text, "" if grounds.mentions else grounds.facts, *voiced
        )
        pending_replies.add(call, turn, pending)
    else:
        pending_replies.settle_all(call)
        turn = replace(turn, said="", reply="") if grounds.unkept else turn
        text = f"{said.text}\n-# {notice}" if notice else said.text
        answer(call, heard.address, turn, Message(text, rows=grounds.rows))


def answer_unsaved(call: Call, heard: Heard) -> str:
    """For when nothing can be written. It only reads."""
    if not members.exists(call.db, call.user_id):
        return notices.to_a_stranger(heard.meaning.gravity)
    _take_to_heart(call, feelings := Feelings(call), heard)
    _, said = _rules_reply(call, feelings, _speaker(call, feelings, heard), heard, notices.CANNOT_SAVE)
    return f"{said.text}\n{notices.NOT_SAVED}"


def _is_new(call: Call, heard: Heard) -> bool:
    key, member_id, channel_id = f"message:{heard.id}", call.member.id, heard.address.channel_id
    if inbox.find(call.db, key):
        return False
    # While the cursor stands before it, only this row says that it was answered.
    remembered_for = DAY if heard.moves_cursor else 30 * DAY
    inbox.record(call.db, key, member_id, inbox.Handled(), call.now + remembered_for)
    chat.note_seen(call.db, member_id, heard.id, call.now)
    if channel_id and heard.moves_cursor:
        chat.move_cursor(call.db, member_id, channel_id, heard.id)
    return True


def _take_to_heart(call: Call, feelings: Feelings, heard: Heard) -> str:
    """Returns the text that may be kept: none of serious talk, nor of what follows it."""
    meaning = heard.meaning
    if meaning.gravity is not Gravity.NONE:
        feelings.feel(Event.SERIOUS_TALK)  # first, so that not even a reunion moves the mood
        feelings.meet()
        if meaning.gravity is Gravity.SELF_HARM:
            feelings.mood = replace(feelings.mood, crisis_until=feelings.mood.serious_until)
        return ""
    kept = "" if call.now < feelings.mood.serious_until else heard.text
    feelings.meet()
    feelings.feel(_EVENTS[meaning.attitude], kept, meaning.confidence)
    return kept


def _speaker(call: Call, feelings: Feelings, heard: Heard) -> Speaker:
    speaker = feelings.speaker(str(heard.id), chat.recent_lines(call.db, call.user_id, REPLIES_REMEMBERED))
    # A name in every reply sounds like a salesman.
    nickname = "" if heard.lately.named else speaker.nickname
    speaker = replace(speaker, tender=heard.lately.comforted, nickname=nickname)
    if not heard.public:
        return speaker
    speaker = replace(speaker, nickname="")
    if speaker.serious and heard.meaning.gravity is Gravity.NONE:
        here = chat.context(call.db, call.user_id, heard.place, call.now - SERIOUS_LASTS, call.now + DAY, 1)
        if not (here and here[0].delivery == voice.SERIOUS):  # the channel must not learn of it from our tone
            return replace(speaker, delivery=voice.PLAIN, serious=False, plain=True, welcome=False)
    return speaker


def _rules_reply(
    call: Call, feelings: Feelings, speaker: Speaker, heard: Heard, may_not_change: str
) -> tuple[Grounds, Said]:
    crisis = speaker.serious and call.now < feelings.mood.crisis_until
    setting = Setting(heard.public, crisis, speaker.serious, may_not_change, heard.lately, heard.vector)
    grounds = grounds_for(call, heard.text, heard.meaning, setting)
    said = compose(grounds.situation, speaker, grounds.facts) if grounds.situation else Said(grounds.facts)
    return grounds, replace(said, text="\n".join(filter(None, [said.text, grounds.postscript])))
