"""The JSON that the page draws from. Ids are strings: JavaScript's numbers are too short for them."""

from playground.stage import Stage
from playground.standin import commands
from playground.standin.errors import Json
from playground.standin.model import Message, Origin
from playground.standin.person import Person
from playground.standin.places import PRIVATE_THREAD, Channel


def snapshot(stage: Stage, viewer: Person) -> Json:
    discord = stage.discord
    visible = [channel for channel in discord.channels.values() if channel.permissions_of(viewer)]
    return {
        "me": str(viewer.id),
        "bot": {"id": str(discord.bot.id), "name": discord.bot.name, "bot": True},
        "people": [
            {"id": str(each.id), "name": each.name, "part": part} for each, part in stage.cast.items()
        ],
        "server": stage.server.name,
        "roles": [{"id": str(role.id), "name": role.name} for role in stage.server.roles[1:]],
        "channels": [_channel(channel) for channel in visible],
        "commands": {"dm": _commands(viewer, viewer.dm), "server": _commands(viewer, stage.server.channel)},
        "menus": {"dm": _menus(viewer, viewer.dm), "server": _menus(viewer, stage.server.channel)},
        "voice": voice(stage),
        "messages": [
            message(stage, each) for where in visible for each in where.log.values() if viewer.sees(each)
        ],
        "status": status(stage),
    }


def status(stage: Stage) -> Json:
    return {
        "bot": stage.bot_state,
        "busy": stage.busy,
        "now": stage.bot.now().timestamp(),
        "tourStep": stage.notes.tour_step,
        "webhooks": stage.bot.url,
    }


def voice(stage: Stage) -> list[Json]:
    return [
        {"user": str(user.id), "channel": str(state.channel.id), "deaf": state.deaf}
        for user, state in stage.server.voice.items()
        if state.channel
    ]


def message(stage: Stage, which: Message) -> Json:
    in_roles = [user for role in which.pinged_roles for user in role.members]
    return {
        "id": str(which.id),
        "channel": str(which.channel.id),
        "author": str(which.author.id),
        "at": stage.notes.sent_at.get(str(which.id), 0),
        "content": which.content,
        "embeds": which.embeds,
        "components": which.components,
        "files": [
            {"id": str(file.id), "name": file.filename, "size": len(file.data), "alt": file.description}
            for file in which.attachments
        ],
        "ephemeral": which.ephemeral,
        "loading": which.loading,
        "edited": which.edits > 0,
        "pinged": [str(user.id) for user in which.pinged + in_roles],
        "used": _used(which.origin),
        "replyTo": str(which.reply_to) if which.reply_to else None,
    }


def _used(origin: Origin | None) -> Json | None:
    if not origin or not origin.command:
        return None
    return {"by": str(origin.user.id), "command": origin.command, "menu": bool(origin.target_message_id)}


def _menus(viewer: Person, where: Channel) -> list[str]:
    return [each["name"] for each in commands.menus(viewer, where)]


def _channel(channel: Channel) -> Json:
    return {
        "id": str(channel.id),
        "name": channel.name if channel.server else channel.world.bot.name,
        "type": channel.type,
        "parent": str(channel.parent.id) if channel.parent else None,
        "private": channel.type == PRIVATE_THREAD or bool(channel.only_for),
        "archived": channel.archived,
        "locked": channel.locked,
    }


def _commands(viewer: Person, where: Channel) -> list[Json]:
    return [
        {
            "name": each.name,
            "description": each.path[-1]["description"],
            "options": list(each.options.values()),
        }
        for each in commands.offered(viewer, where)
    ]
