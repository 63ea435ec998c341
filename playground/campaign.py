"""Plays a manager who starts a made-up campaign, through the bot's own commands."""

import asyncio

from playground.standin.errors import ClientRefusal
from playground.standin.model import Message
from playground.standin.person import Person
from playground.standin.places import Channel, Role

TERMS = {
    "budget": "4,000",
    "min_cpm": "20",
    "max_cpm": "30",
    "deliverables": "One 60-second segment in a video",
    "platform": "YouTube",
    "client": "Made-up Notebooks",
    "due": "Within four weeks",
    "terms": "30 days after publishing",
    "brief": "Show how you plan a week of study in a paper notebook.",
}
_PATIENCE_SECONDS = 20


async def create(manager: Person, name: str, deals: Channel, escalations: Channel, managers: Role) -> None:
    await manager.command(
        "server deals", where=escalations, channel=deals, escalations=escalations, managers=managers
    )
    await manager.command("campaign create", where=escalations, name=name, **TERMS)  # type: ignore[arg-type]


async def make_offer(manager: Person, name: str, creator: Person, views: str, where: Channel) -> Message:
    """Returns the offer, once it is in the creator's new thread."""
    earlier = thread_of(creator)
    reply = await manager.command("deal open", where=where, campaign=name, creator=creator, views=views)
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not (thread := thread_of(creator)) or thread is earlier:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            return await thread.wait_for(lambda message: message.buttons)
    except TimeoutError:
        raise ClientRefusal(f"No offer reached {creator.name}. The bot said: {reply.text}") from None


def thread_of(creator: Person) -> Channel | None:
    """Their newest."""
    return next((each for each in reversed(creator.world.channels.values()) if creator in each.members), None)
