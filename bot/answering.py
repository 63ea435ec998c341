"""How a cog answers: `save` for a use case that changes something, `show` for one that only reads."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Concatenate, ParamSpec

import discord

from bot import metrics
from bot.client import Interaction
from bot.discord_io.payload import prepare, words_only
from bot.messages.model import Message
from bot.services import replies
from bot.services.call import Call
from bot.services.flows import contact
from domain.refusal import NotAllowed
from domain.time import MINUTE
from storage import outbox
from storage.errors import SaveFailed

P = ParamSpec("P")
UseCase = Callable[Concatenate[Call, P], Message]

TOKEN_LIFE = 15 * MINUTE
_ALREADY_ACKNOWLEDGED = 40060


async def acknowledge(interaction: Interaction, *, in_place: bool = False) -> None:
    """Must happen within three seconds. With `in_place` the answer replaces the pressed message."""
    await _defer(interaction, ephemeral=True, thinking=not in_place)


async def _defer(interaction: Interaction, *, ephemeral: bool, thinking: bool) -> None:
    if interaction.response.is_done():
        return
    try:
        await interaction.response.defer(ephemeral=ephemeral, thinking=thinking)
    except discord.HTTPException as error:
        # The event came twice, or the library repeated a request that had arrived. The inbox decides.
        if error.code != _ALREADY_ACKNOWLEDGED:
            raise


async def save(interaction: Interaction, use_case: UseCase[P], *args: P.args, **kwargs: P.kwargs) -> None:
    """Commits the change together with its reply, which the outbox worker then delivers."""
    await _save(interaction, outbox.new_id(), use_case, *args, **kwargs)


async def save_in_place(
    pressed: Interaction, owner_id: str, use_case: UseCase[P], *args: P.args, **kwargs: P.kwargs
) -> None:
    """For a button that is one member's, also where others can see it. The reply replaces its message."""
    check_owner(pressed, owner_id)
    await acknowledge(pressed, in_place=True)
    await save(pressed, use_case, *args, **kwargs)


def check_owner(pressed: Interaction, owner_id: str) -> None:
    if str(pressed.user.id) != owner_id:
        raise NotAllowed("That button is for somebody else.")


async def save_showing_secret(
    interaction: Interaction, secret: str, use_case: UseCase[P], *args: P.args, **kwargs: P.kwargs
) -> None:
    """As `save`. The secret reaches the reply through memory alone."""
    letter_id, secrets = outbox.new_id(), interaction.client.sender.secrets
    secrets[letter_id] = secret
    queued = False
    try:
        queued = await _save(interaction, letter_id, use_case, *args, **kwargs)
    finally:
        if not queued:
            del secrets[letter_id]


async def _save(
    interaction: Interaction, letter_id: str, use_case: UseCase[P], /, *args: P.args, **kwargs: P.kwargs
) -> bool:
    await acknowledge(interaction)
    app, user_id = interaction.client.app, interaction.user.id
    asked = replace(asked_by(interaction, use_case.__name__), letter_id=letter_id)

    def as_contact(call: Call) -> Message:
        return contact.around(call, interaction.id, lambda: use_case(call, *args, **kwargs))

    queued = await app.db.transact(user_id, lambda db: replies.once(app.call(db, user_id), asked, as_contact))
    metrics.INTERACTIONS.labels("saved").inc()
    return queued


def asked_by(interaction: Interaction, action: str) -> replies.Asked:
    """What a unit needs in order to answer a deferred interaction."""
    in_place = interaction.response.type is discord.InteractionResponseType.deferred_message_update
    return replies.Asked(
        interaction.id,
        interaction.token,
        message_id=interaction.message.id if in_place and interaction.message else interaction.id,
        expires_at=interaction.client.app.clock.real() + TOKEN_LIFE,
        action=action,
        letter_id=outbox.new_id(),
        in_server=interaction.guild_id is not None,
        public=_others_see(interaction, in_place),
    )


async def acknowledge_in_public(interaction: Interaction) -> None:
    interaction.extras["public"] = True
    await _defer(interaction, ephemeral=False, thinking=True)


def _others_see(interaction: Interaction, in_place: bool) -> bool:
    shared = in_place and interaction.message is not None and not interaction.message.flags.ephemeral
    return interaction.guild_id is not None and (shared or "public" in interaction.extras)


async def tell(interaction: Interaction, message: Message) -> None:
    """For what does not come from the database."""
    await interaction.client.api.reply(interaction.token, words_only(message))


async def show_in_place(pressed: Interaction, query: UseCase[P], *args: P.args, **kwargs: P.kwargs) -> None:
    await acknowledge(pressed, in_place=True)
    await show(pressed, query, *args, **kwargs)


async def show(interaction: Interaction, query: UseCase[P], *args: P.args, **kwargs: P.kwargs) -> None:
    """Nothing changes, so the reply goes directly."""
    await acknowledge(interaction)
    client, user_id = interaction.client, interaction.user.id
    in_server = interaction.guild_id is not None
    message, warned = await client.app.ask(
        user_id, lambda call: replies.with_notices(call, query(call, *args, **kwargs), in_server=in_server)
    )
    await client.api.reply(interaction.token, await prepare(message, client.app.painter))
    metrics.INTERACTIONS.labels("shown").inc()
    with contextlib.suppress(SaveFailed):  # they are then given the notices once more
        await client.app.db.transact(
            user_id, lambda db: contact.after_showing(client.app.call(db, user_id), interaction.id, warned)
        )
