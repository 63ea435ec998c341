"""What is said of a member's sources. The recipes are in senders/."""

from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import Button, Message
from domain.sources import Source, SourceKind

NO_ACTIVITY = "Its battery reports arrive, but nothing from ActivityWatch."
_PAGE_ROOM = 4_000
_SCORES_FOLLOW = "Each quarter hour is scored as it ends; `/focus today` shows how it is going."
_WHAT_FOLLOWS = {
    SourceKind.ACTIVITYWATCH: _SCORES_FOLLOW,
    SourceKind.PHONE: _SCORES_FOLLOW,
    SourceKind.WAKATIME: "Your editor's status bar will show today's focus and meter.",
    SourceKind.GITHUB: "Your pushes, pull requests and workflow runs will be in your day's summary.",
    SourceKind.CHANNEL: "What that webhook posts in its channel now reaches your day.",
}


def listing(sources: Sequence[Source], zone: str, now: int, page: int = 0) -> Message:
    if not sources:
        return Message("You have no sources yet. `/source add` connects one.")
    pages = [""]
    for entry in (_entry(source, zone, now) for source in sources):
        if len(pages[-1]) + len(entry) > _PAGE_ROOM:
            pages.append("")
        pages[-1] += f"{entry}\n"
    page = min(max(page, 0), len(pages) - 1)
    paging = (
        Button("◀ Earlier", f"source.list:{page - 1}", disabled=page == 0),
        Button("Later ▶", f"source.list:{page + 1}", disabled=page == len(pages) - 1),
    )
    return Message(title="Your sources", body=pages[page].strip(), rows=(paging,) if len(pages) > 1 else ())


def _entry(source: Source, zone: str, now: int) -> str:
    parts = [f"**{words.plain(source.name)}**"]
    if source.name != source.kind:
        parts.append(source.kind)
    if source.login:
        parts[-1] += f" as {words.plain(source.login)}"
    if source.channel_id:
        parts[-1] += f" in <#{source.channel_id}>"
    if source.heard_at:
        parts.append(f"last heard at {words.moment(source.heard_at, zone, now)}")
    else:
        parts.append("waits for its code" if source.kind is SourceKind.CHANNEL else "nothing heard yet")
    if source.failure is None:
        return " · ".join(parts)
    at, text = source.failure
    error = f"Last error at {words.moment(at, zone, now)}: {words.plain(text.replace('`', ''))}"
    mended = at < (source.heard_at or 0)
    return " · ".join(parts) + (f"\n-# {error}" if mended else f"\n⚠️ {error}")


def revoked(source: Source) -> Message:
    if source.kind is SourceKind.CHANNEL:
        ended = "I no longer read its posts"
    else:
        ended = f"Its {'secret' if source.kind.signs else 'token'} no longer works"
    return Message(f"Revoked **{words.plain(source.name)}**. {ended}; what it sent stays.")


def first_delivery(source: Source) -> Message:
    follows = _WHAT_FOLLOWS.get(source.kind, "`/source list` shows when I last heard from it.")
    return Message(f"✅ **{words.plain(source.name)}** works: its first delivery has arrived. {follows}")


def tracker_stopped(source: Source, zone: str, now: int) -> Message:
    since = f"since {words.moment(source.heard_at, zone, now)}" if source.heard_at else "yet"
    return Message(
        f"🔌 **{words.plain(source.name)}** is on and its forwarder reaches me, but ActivityWatch has sent "
        f"nothing {since}. Is it running? `daykeeper forward --dry-run` on that computer "
        "says what is wrong.\n"
        "-# Time without data is never a bad score, and `/focus log` adds it by hand."
    )
