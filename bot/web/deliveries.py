"""Identifies the source of a webhook post, makes a repeat change nothing, and records its failures."""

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
from storage.sources import TokenHolder

# Longer than any common sender keeps retrying.
REMEMBERED_FOR = 4 * DAY
MAX_ERROR_LENGTH = 200
_UNKNOWN = "That token is unknown or has been revoked; `/source add` makes a new one."

ResponseBody = dict[str, Any]


@dataclass(frozen=True)
class Delivery:
    """One post from a source, as far as is needed to recognise a repeat."""

    source_id: str
    idempotency_key: str = ""
    request_hash: str = ""
    counts_as_activity: bool = True  # a forwarder reports its battery also while its tracker is dead

    @property
    def key(self) -> str:
        return f"delivery:{self.source_id}:{self.idempotency_key}"


def require_allowed(holder: TokenHolder | None) -> TokenHolder:
    if holder is None:
        raise UnknownToken(_UNKNOWN)
    if holder.blocked:
        raise NotAllowed("The operator has blocked this token's member.")
    return holder


def identify_signer(db: Session, source_id: str, kind: SourceKind) -> tuple[TokenHolder, str]:
    """Returns a source that signs its posts, and the secret that its signatures are checked by."""
    holder = sources.holder_by_id(db, source_id)
    if holder is None or holder.source.kind is not kind:
        raise UnknownToken(f"This address names no {kind} source, or it has been revoked.")
    return require_allowed(holder), sources.signing_secret(db, source_id)


def saved_response(db: Session, delivery: Delivery) -> str | None:
    """Returns the response that this delivery got before, if it is a repeat."""
    handled = inbox.find(db, delivery.key) if delivery.idempotency_key else None
    if handled and handled.request_hash != delivery.request_hash:
        raise Conflict("This Idempotency-Key was already used with another body.")
    return handled.answer if handled else None


def run_once(ctx: Context, delivery: Delivery, use_case: Callable[[Context], ResponseBody]) -> str:
    """Runs the use case and returns its response as JSON. A repeat gets the first response again."""
    if answer := saved_response(ctx.db, delivery):
        _require_source(ctx, delivery)
        return answer
    if delivery.counts_as_activity:
        _record_contact(ctx, delivery)
    else:
        _require_source(ctx, delivery)
    answer = json.dumps(use_case(ctx))
    if delivery.idempotency_key:
        handled = inbox.Handled(delivery.request_hash, answer)
        inbox.record(ctx.db, delivery.key, ctx.user_id, handled, ctx.now + REMEMBERED_FOR)
    return answer


def _record_contact(ctx: Context, delivery: Delivery) -> None:
    if sources.refresh_heard_at(ctx.db, delivery.source_id, ctx.now, since=ctx.now - DAY):
        return  # so it has not been revoked, and is being watched already
    source = _require_source(ctx, delivery)
    sources.set_heard_at(ctx.db, source.id, ctx.now)
    hooks.on_source_active.run(ctx, source)


def _require_source(ctx: Context, delivery: Delivery) -> Source:
    source = sources.get(ctx.db, delivery.source_id)
    if source is None:  # revoked while its body was read
        raise UnknownToken(_UNKNOWN)
    return source


def failure(now: int, text: str) -> SourceFailure:
    return SourceFailure(now, shortened(storable(text), MAX_ERROR_LENGTH))


def is_worth_saving(source: Source, new: SourceFailure) -> bool:
    """Whether to save this failure. A sender that keeps failing in one way costs one write a minute."""
    old = source.failure
    return old is None or old.text != new.text or new.at - old.at >= MINUTE


def record_failure(ctx: Context, source_id: str, text: str) -> None:
    """Saves a problem with a post, for `/source list` to show."""
    sources.save_failure(ctx.db, source_id, failure(ctx.now, text))
