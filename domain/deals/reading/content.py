"""Compares the content that a creator speaks of with the campaign's deliverables."""

from dataclasses import dataclass, replace

from domain.deals.reading.message import Message

_FORMATS = ("@short_form", "@story", "@stream", "@audio", "@writing", "@photo")
_PLATFORMS = ("@youtube", "@tiktok", "@instagram", "@twitch", "@twitter", "@other_platform")


@dataclass(frozen=True, slots=True)
class Piece:
    at: int
    format: str | None  # None for words that fit anything, as "video" and "post" do
    count: int | None


def pieces_in(message: Message) -> list[Piece]:
    """Nouns in a row, as in "two TikTok videos", are one piece."""
    pieces: list[Piece] = []
    is_noun = [message.has("@content", at, at + 1) for at in range(len(message.tokens))]
    counts = {match.end - 1: message.tokens[match.start].figure for match in message.found("counted")}
    for at in range(1, len(is_noun)):
        if is_noun[at] and not is_noun[at - 1]:
            kind = next((name for name in _FORMATS if message.has(name, at, at + 1)), None)
            pieces.append(Piece(at, kind, figure.count if (figure := counts.get(at)) else None))
    return pieces


def how_many(message: Message, deliverables: Message) -> int | None:
    """What a price "each" is multiplied by: their own count, or else that of deliverables of one kind."""
    places = message.places("how_many")
    counts = {figure.count for at, figure in message.figures() if at in places and figure.count}
    if counts:
        return counts.pop() if len(counts) == 1 else None
    if message.found("both"):
        return 2
    if not (wanted := _wanted(deliverables)):
        return 1
    return wanted[0].count if len(wanted) == 1 else None


def _wanted(deliverables: Message) -> list[Piece]:
    """A manager's list is terse, so a count may stand anywhere: "2 x 60s videos", "Reels x3"."""
    inner, lengths = deliverables.places("inner_content"), deliverables.places("length")
    pieces = [piece for piece in pieces_in(deliverables) if piece.at not in inner]
    counts = [
        (at, figure.count) for at, figure in deliverables.figures() if figure.count and at not in lengths
    ]
    wanted, start = [], 0
    for piece in pieces:
        own = [count for at, count in counts if start <= at < piece.at or len(pieces) == 1]
        is_plural = deliverables.has("@several", piece.at, piece.at + 2)
        wanted.append(replace(piece, count=own[0] if own else None if is_plural else 1))
        start = piece.at
    return wanted


def proposes_other_content(message: Message, deliverables: Message, may_recount: bool) -> bool:
    """`may_recount` is for "600 each for two", which is an ask."""
    if not (wanted := _wanted(deliverables)):
        return False
    proposed = message.places("proposed_content")
    formats, counts = {piece.format for piece in wanted}, [piece.count or 1 for piece in wanted]
    for piece in pieces_in(message):
        if piece.at not in proposed:
            continue
        if piece.format and piece.format not in formats and not _mentions(deliverables, piece.format):
            return True
        if piece.count and piece.count not in (*counts, sum(counts)) and not may_recount:
            return True
    if _mentions(deliverables, "@segment") and any(message.has("dedicated", at, at + 1) for at in proposed):
        return True
    ours = [name for name in _PLATFORMS if _mentions(deliverables, name)]
    theirs = {name for name in _PLATFORMS for at in proposed if message.has(name, at, at + 1)}
    return bool(ours and theirs.difference(ours))


def _mentions(message: Message, name: str) -> bool:
    return message.has(name, 0, len(message.tokens))
