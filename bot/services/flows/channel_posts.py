"""A post of a paired Discord webhook: data as on the signed route, or a note."""

from bot.formats.senders.channel_posts import ChannelPost
from bot.formats.senders.envelopes import read_envelope
from bot.formats.spans import Reader
from bot.services import deliveries
from bot.services.call import Call
from bot.services.deliveries import Answer, Delivery
from bot.services.flows.envelopes import take_envelope
from bot.services.focus import intake
from domain.refusal import Refusal
from domain.senders.notes import note
from domain.sources import Source
from storage import blocked, sources

_HIDDEN = "A post came without text. Unless the operator switches on Message Content, it must mention me."
_EMPTY = "A post held no text."


def pair(call: Call, source: Source, post: ChannelPost) -> None:
    if sources.pair(call.db, source.id, post.webhook_id, post.channel_id, post.id):
        deliveries.once(call, Delivery(source.id), lambda _: {})


def take_post(call: Call, source: Source, post: ChannelPost, *, sees_content: bool) -> None:
    if blocked.contains(call.db, source.member_id):
        return
    if post.channel_id != source.channel_id:
        raise Refusal("Its webhook now posts in another channel. Add a new source to read it there.")
    if not post.parts:
        raise Refusal(_EMPTY if sees_content else _HIDDEN)
    deliveries.once(call, Delivery(source.id, str(post.id)), lambda _: _take(call, source, post))


def _take(call: Call, source: Source, post: ChannelPost) -> Answer:
    at = min(post.at, call.now)  # a post that waited for the bot keeps its time
    if not post.data:
        intake.take_note(call, at, note(source.name, post.text))
        return {}
    reader = Reader(call.member.zone, at)
    envelope = read_envelope(post.data.encode(), reader, intake.wishes(call), source.name)
    return take_envelope(call, source.id, envelope)
