"""Adding, listing and revoking sources."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import replace

from bot.messages import sources as messages
from bot.messages.model import Message
from bot.messages.senders.recipes import Reach, recipe
from bot.services.call import Call
from domain.refusal import Refusal
from domain.sources import MAX_SOURCES, Failure, Source, SourceKind
from storage import sources, tombstones
from storage.tombstones import Tombstone

_LOGIN = re.compile(r"(?:@|(?:https?://)?(?:www\.)?github\.com/)?([\w-]{1,39})/?", re.ASCII | re.IGNORECASE)


def add_source(
    call: Call,
    kind: SourceKind,
    name: str,
    source_id: str,
    token_hash: str,
    *,
    signing_secret: str = "",
    login: str = "",
    mention: str = "",
) -> Message:
    """`mention` is what a channel post must hold, where Discord shows the bot no other text."""
    taken = {source.name.casefold() for source in sources.of_member(call.db, call.member.id)}
    if len(taken) >= MAX_SOURCES:
        raise Refusal(f"You have {MAX_SOURCES} sources, which is the limit. `/source revoke` frees one.")
    if name.casefold() in taken:
        raise Refusal(f'You already have a source called "{name}". Choose another name, or revoke that one.')
    numbered = itertools.chain([kind.value], (f"{kind} {number}" for number in itertools.count(2)))
    name = name or next(free for free in numbered if free not in taken)
    source = Source(source_id, call.user_id, name, kind, call.now, login=_login(kind, login))
    return _save(call, source, token_hash, signing_secret, mention)


def renew_token(
    call: Call, source_id: str, new_id: str, token_hash: str, *, signing_secret: str = "", mention: str = ""
) -> Message:
    source = own_source(call, source_id)
    _revoke(call, source)
    return _save(call, replace(source, id=new_id, created_at=call.now), token_hash, signing_secret, mention)


def own_source(call: Call, source_id: str) -> Source:
    source = sources.get(call.db, source_id)
    if source is None or source.member_id != call.member.id:
        raise Refusal("That source has been revoked. `/source add` makes a new one.")
    return source


def list_sources(call: Call, unsigned: Mapping[str, Failure] | None = None, page: int = 0) -> Message:
    """`unsigned` holds the wrong signatures, which are never stored."""
    own = []
    for source in sources.of_member(call.db, call.user_id):
        failures = filter(None, [source.failure, (unsigned or {}).get(source.id)])
        own.append(replace(source, failure=max(failures, default=None)))
    return messages.listing(own, call.member.zone, call.now, page)


def names(call: Call) -> list[str]:
    return [source.name for source in sources.of_member(call.db, call.user_id)]


def revoke_source(call: Call, name: str) -> Message:
    for source in sources.of_member(call.db, call.member.id):
        if source.name.casefold() == name.casefold():
            _revoke(call, source)
            return messages.revoked(source)
    raise Refusal(f'You have no source called "{name}". `/source list` shows them.')


def _login(kind: SourceKind, typed: str) -> str:
    if not typed:
        return ""
    if kind is not SourceKind.GITHUB:
        raise Refusal("Only a source of kind `github` takes a login.")
    if not (found := _LOGIN.fullmatch(typed)):
        raise Refusal("That is no GitHub login. Give the name in your profile's address, such as `octocat`.")
    return found[1]


def _save(call: Call, source: Source, token_hash: str, signing_secret: str, mention: str) -> Message:
    sources.add(call.db, source, token_hash, signing_secret)
    return recipe(source, Reach(call.installation.public_url, call.installation.loopback, mention))


def _revoke(call: Call, source: Source) -> None:
    sources.remove(call.db, source.id)
    tombstones.record(call.db, Tombstone(max(call.now, source.created_at), sources.SOURCE_REVOKED, source.id))
