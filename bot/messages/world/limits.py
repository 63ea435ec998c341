"""What is said when a collection is full."""

from bot.messages.model import Message

_SETTINGS = {
    "discoveries": "DAYKEEPER_MAX_DISCOVERIES",
    "explored zones": "DAYKEEPER_MAX_EXPLORED_ZONES",
    "modifiers": "DAYKEEPER_MAX_MODIFIERS",
    "checkpoints": "DAYKEEPER_MAX_CHECKPOINTS",
}


def full(collection: str, cap: int) -> str:
    return (
        f"You are at the limit for {collection}, which is {cap:,}; the operator can raise "
        f"`{_SETTINGS[collection]}`."
    )


def import_cut_short(collection: str, cap: int) -> Message:
    return Message(
        f"Some {collection} in your import were left out. {full(collection, cap)} "
        "Importing the same file again then adds the rest."
    )
