"""Applies the body of a create or edit request to a message, whole or not at all."""

import copy

from playground.standin import mentions
from playground.standin.errors import ApiError, InvalidForm, Json
from playground.standin.limits import messages as limits
from playground.standin.model import LOADING, Attachment, Message, Upload, embedded_files, walk


def apply(message: Message, body: Json, files: dict[str, Upload]) -> None:
    """Fields that the body leaves out stay as they are."""
    limits.check(body, files)
    content = (body.get("content", message.content) or "").strip()
    embeds = body.get("embeds", message.embeds) or []
    components = numbered(body.get("components", message.components) or [])
    attachments = _attachments(message, body.get("attachments"), files)
    if not (content or embeds or components or attachments):
        raise ApiError(50006)
    # Discord shows a hole where such a picture should be. An error finds the bug sooner.
    if missing := embedded_files(body.get("embeds") or []) - {file.filename for file in attachments}:
        raise InvalidForm("embeds", f"attachment://{missing.pop()} is not among the message's files.")
    message.content, message.embeds, message.components = content, embeds, components
    message.attachments = attachments
    message.flags &= ~LOADING
    if "content" in body:
        mentions.resolve(message, body.get("allowed_mentions"))


def numbered(components: list[Json]) -> list[Json]:
    components = copy.deepcopy(components)
    for number, part in enumerate(walk(components), start=1):
        part.setdefault("id", number)
    return components


def _attachments(message: Message, listed: list[Json] | None, files: dict[str, Upload]) -> list[Attachment]:
    """Without a list, new files join the old ones; with one, only the old ones on it stay."""
    entries = {str(entry.get("id")): entry for entry in listed or []}
    kept = [old for old in message.attachments if listed is None or str(old.id) in entries]
    if unknown := entries.keys() - files.keys() - {str(old.id) for old in kept}:
        raise InvalidForm("attachments", f"Attachment data not found for id {unknown.pop()}.")
    for index, upload in files.items():
        entry = entries.get(index, {})
        named = Upload(entry.get("filename") or upload.name, upload.data)
        kept.append(message.channel.world.attach(named, entry.get("description")))
    if len(kept) > limits.FILES:
        raise InvalidForm("attachments", f"Must be {limits.FILES} or fewer in length.")
    return kept
