"""Who a webhook post is from, and that a repeat of it changes nothing."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.core import hooks
from bot.core.context import Context
from domain.refusal import Conflict, NotAllowed, UnknownToken
from domain.sources import Source, SourceFailure, SourceKind
from domain.text import shortened, storable
from domain.time import DAY, MINUTE
from storage import inbox, sources
from storage.session import Session
from storage.sources import Holder

# Longer than any common sender keeps retrying.
REMEMBERED_FOR = 4 * DAY
MAX_ERROR = 200
_UNKNOWN = "That token is unknown or has been revoked; `/source add` makes a new one."

ResponseBody = dict[str, Any]


@dataclass(frozen=True)
class Delivery:
    source_id: str
    idempotency_key: str = ""
    request_hash: str = ""
    shows_life: bool = True  # a forwarder reports its battery also while its tracker is dead

    @property
    def key(self) -> str:
        return f"delivery:{self.source_id}:{self.idempotency_key}"


def admitted(holder: Holder | None) -> Holder:
    if holder is None:
        raise UnknownToken(_UNKNOWN)
    if holder.blocked:
        raise NotAllowed("The operator has blocked this token's member.")
    return holder


def identify_signer(db: Session, source_id: str, kind: SourceKind) -> tuple[Holder, str]:
    """With the secret that its signatures are checked by."""
    holder = sources.holder_by_id(db, source_id)
    if holder is None or holder.source.kind is not kind:
        raise UnknownToken(f"This address names no {kind} source, or it has been revoked.")
    return admitted(holder), sources.signing_secret(db, source_id)


def first_answer(db: Session, delivery: Delivery) -> str | None:
    handled = inbox.find(db, delivery.key) if delivery.idempotency_key else None
    if handled and handled.request_hash != delivery.request_hash:
        raise Conflict("This Idempotency-Key was already used with another body.")
    return handled.answer if handled else None


def once(ctx: Context, delivery: Delivery, use_case: Callable[[Context], ResponseBody]) -> str:
    answer = first_answer(ctx.db, delivery)
    if delivery.shows_life and not answer:
        _note_heard(ctx, delivery)
    else:
        _source_of(ctx, delivery)
    if answer:
        return answer
    answer = json.dumps(use_case(ctx))
    if delivery.idempotency_key:
        handled = inbox.Handled(delivery.request_hash, answer)
        inbox.record(ctx.db, delivery.key, ctx.user_id, handled, ctx.now + REMEMBERED_FOR)
    return answer


def _note_heard(ctx: Context, delivery: Delivery) -> None:
    if sources.note_heard_again(ctx.db, delivery.source_id, ctx.now, since=ctx.now - DAY):
        return  # so it has not been revoked, and is being watched already
    source = _source_of(ctx, delivery)
    sources.note_heard(ctx.db, source.id, ctx.now)
    hooks.on_source_heard.run(ctx, source)


def _source_of(ctx: Context, delivery: Delivery) -> Source:
    source = sources.get(ctx.db, delivery.source_id)
    if source is None:  # revoked while its body was read
        raise UnknownToken(_UNKNOWN)
    return source


def failure(now: int, text: str) -> SourceFailure:
    return SourceFailure(now, shortened(storable(text), MAX_ERROR))


def is_news(source: Source, new: SourceFailure) -> bool:
    """A sender that keeps failing in one way costs a write a minute."""
    old = source.failure
    return old is None or old.text != new.text or new.at - old.at >= MINUTE


def note_failure(ctx: Context, source_id: str, text: str) -> None:
    sources.note_failure(ctx.db, source_id, failure(ctx.now, text))
