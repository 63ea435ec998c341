"""The JSON in which Discord describes users, servers, channels and messages."""

from __future__ import annotations

import copy
import mimetypes
from typing import TYPE_CHECKING
from urllib.parse import quote

from playground.standin.errors import Json
from playground.standin.ids import created_at
from playground.standin.model import EMBED_PICTURES, Attachment, Message, Origin, User, embedded_files
from playground.standin.permissions import Permission

if TYPE_CHECKING:
    from playground.standin.places import Channel, Role, Server
    from playground.standin.voice import VoiceState
    from playground.standin.world import World

# By intent, the flag of a verified application. The next bit up is the flag of any other.
_INTENT_FLAGS = {1 << 8: 1 << 12, 1 << 1: 1 << 14, 1 << 15: 1 << 18}


def _nulls(names: str) -> Json:
    return dict.fromkeys(names.split())


def _zeros(names: str) -> Json:
    return dict.fromkeys(names.split(), 0)


def user(who: User) -> Json:
    return {
        "id": str(who.id),
        "username": who.username,
        "global_name": None if who.bot else who.name,
        "discriminator": "0000" if who.webhook else "0",
        "bot": who.bot,
        **_nulls("avatar primary_guild"),
        **_zeros("flags public_flags"),
    }


def application(world: World) -> Json:
    flags = sum(flag for intent, flag in _INTENT_FLAGS.items() if world.granted_intents & intent)
    flags <<= 0 if world.verified else 1
    return {
        "id": str(world.application_id),
        "name": world.bot.name,
        "description": "",
        "bot": user(world.bot),
        "owner": user(world.owner),
        "bot_public": False,
        "bot_require_code_grant": False,
        "verify_key": "0" * 64,
        "flags": flags,
        "flags_new": str(flags),
        "redirect_uris": [],
        "eligible_oauth2_scopes": [],
        "approximate_guild_count": len(world.servers),
        **_nulls("icon type team interactions_endpoint_url role_connections_verification_url"),
        **_zeros("approximate_user_install_count approximate_user_authorization_count"),
        "explicit_content_filter": 0,
    }


def role(which: Role) -> Json:
    return {
        "id": str(which.id),
        "name": which.name,
        "permissions": str(which.permissions.value),
        "colors": {"primary_color": 0, **_nulls("secondary_color tertiary_color")},
        "mentionable": which.mentionable,
        **dict.fromkeys(("hoist", "managed"), False),
        **_nulls("icon unicode_emoji"),
        **_zeros("position color flags"),
    }


def member(where: Server, who: User) -> Json:
    return {
        "user": user(who),
        "roles": [str(held.id) for held in where.roles if who in held.members],
        "nick": where.nicks.get(who),
        "joined_at": created_at(where.id),
        "flags": 0,
        **dict.fromkeys(("pending", "mute", "deaf"), False),
        **_nulls("avatar banner communication_disabled_until premium_since"),
    }


def voice_state(state: VoiceState) -> Json:
    return {
        "user_id": str(state.user.id),
        "channel_id": str(state.channel.id) if state.channel else None,
        "session_id": state.session_id,
        "self_deaf": state.deaf,
        "self_mute": state.deaf,
        "suppress": state.channel is not None and state.channel is state.server.afk_channel,
        "request_to_speak_timestamp": None,
        **dict.fromkeys(("deaf", "mute", "self_stream", "self_video"), False),
    }


def voice_state_context(state: VoiceState) -> Json:
    """What a voice state carries everywhere but in GUILD_CREATE."""
    return {"guild_id": str(state.server.id), "member": member(state.server, state.user)}


def server(which: Server) -> Json:
    return {
        "id": str(which.id),
        "name": which.name,
        "owner_id": str(which.owner.id),
        "roles": [role(each) for each in which.roles],
        "region": "deprecated",
        "preferred_locale": "en-US",
        "afk_channel_id": str(which.afk_channel.id) if which.afk_channel else None,
        "afk_timeout": 300,
        "max_members": 500_000,
        **{name: [] for name in ("features", "emojis", "stickers")},
        **dict.fromkeys(("widget_enabled", "premium_progress_bar_enabled", "nsfw"), False),
        **_nulls("icon description home_header splash discovery_splash banner application_id max_presences"),
        **_nulls("system_channel_id widget_channel_id rules_channel_id vanity_url_code"),
        **_nulls("safety_alerts_channel_id public_updates_channel_id incidents_data"),
        **_zeros("system_channel_flags verification_level default_message_notifications mfa_level"),
        **_zeros("explicit_content_filter premium_tier premium_subscription_count nsfw_level"),
        **_zeros("max_stage_video_channel_users max_video_channel_users"),
    }


def server_on_gateway(which: Server) -> Json:
    return server(which) | {
        "unavailable": False,
        "large": False,
        "joined_at": created_at(which.id),
        "member_count": len(which.members),
        "members": [member(which, each) for each in (which.world.bot, *which.voice)],
        "voice_states": [voice_state(state) for state in which.voice.values()],
        "channels": [channel(each) for each in which.channels if not each.parent],
        "threads": [channel(each) for each in active_threads(which)],
    }


def active_threads(where: Server) -> list[Channel]:
    return [each for each in where.threads if not each.archived and each.permissions_of(where.world.bot)]


def channel(which: Channel) -> Json:
    common = {"id": str(which.id), "type": which.type, "flags": 0}
    if which.recipient:
        return common | {"recipients": [user(which.recipient)]}
    assert which.server
    common |= {"guild_id": str(which.server.id), "name": which.name}
    last = next((each for each in reversed(which.log.values()) if not each.ephemeral), None)
    common["last_message_id"] = str(last.id) if last else None
    if not which.parent:
        common |= {"bitrate": 64_000, "user_limit": 0, "rtc_region": None} if which.is_voice else {}
        return common | {"position": 0, "parent_id": None, "permission_overwrites": _overwrites(which)}
    bot = which.world.bot
    common |= {"member": thread_member(which, bot)} if bot in which.members else {}
    return common | {
        "parent_id": str(which.parent.id),
        "owner_id": str(bot.id),
        "message_count": len(which.log),
        "total_message_sent": len(which.log),
        "member_count": len(which.members),
        "thread_metadata": {
            "archived": which.archived,
            "locked": which.locked,
            "archive_timestamp": which.archive_changed_at or created_at(which.id),
            "create_timestamp": created_at(which.id),
            "auto_archive_duration": 1440,
        },
    }


def _overwrites(which: Channel) -> list[Json]:
    assert which.server
    rows = [(which.world.bot.id, 1, int(which.allowed), int(which.denied))]
    if which.only_for:
        view = int(Permission.view_channel)
        rows += [(which.server.id, 0, 0, view), (which.only_for.id, 0, view, 0)]
    return [
        {"id": str(whom), "type": kind, "allow": str(allow), "deny": str(deny)}
        for whom, kind, allow, deny in rows
    ]


def thread_member(thread: Channel, who: User) -> Json:
    return {"id": str(thread.id), "user_id": str(who.id), "join_timestamp": created_at(thread.id), "flags": 0}


def attachment(file: Attachment, base_url: str) -> Json:
    url = f"{base_url}/attachments/{file.id}/{quote(file.filename, safe='')}"
    return {
        "id": str(file.id),
        "filename": file.filename,
        "size": len(file.data),
        "url": url,
        "proxy_url": url,
        "content_type": mimetypes.guess_type(file.filename)[0] or "application/octet-stream",
        **({"description": file.description} if file.description else {}),
    }


def message(which: Message, *, with_content: bool = True) -> Json:
    world = which.channel.world
    files = [attachment(file, world.base_url) for file in which.attachments]
    embedded = embedded_files(which.embeds)
    payload: Json = {
        "id": str(which.id),
        "channel_id": str(which.channel.id),
        "type": 0,
        "author": user(which.author),
        "content": which.content,
        "embeds": [_embed(embed, files) for embed in which.embeds],
        # A file that an embed shows is not listed as well.
        "attachments": [file for file in files if file["filename"] not in embedded],
        "components": which.components,
        "flags": which.flags,
        "timestamp": created_at(which.id),
        "edited_timestamp": which.edited_at,
        "mentions": [user(each) for each in which.pinged],
        "mention_roles": [str(each.id) for each in which.pinged_roles],
        **dict.fromkeys(("pinned", "mention_everyone", "tts"), False),
    }
    if which.reply_to:
        reference = {"type": 0, "channel_id": str(which.channel.id), "message_id": str(which.reply_to)}
        payload |= {"type": 19, "message_reference": reference}
    if which.author.webhook:
        payload["webhook_id"] = str(which.author.id)
    if which.origin:
        payload |= _origin(which.origin, str(world.application_id))
    if not with_content:
        payload |= {"content": "", "embeds": [], "attachments": [], "components": []}
    return payload


def _embed(embed: Json, files: list[Json]) -> Json:
    urls = {f"attachment://{file['filename']}": file["url"] for file in files}
    resolved = {"type": "rich", **copy.deepcopy(embed)}
    for part, key in EMBED_PICTURES.items():
        if (url := (embed.get(part) or {}).get(key)) in urls:
            resolved[part][key] = urls[url]
    for entry in resolved.get("fields") or []:
        entry.setdefault("inline", False)
    return resolved


def _origin(origin: Origin, application_id: str) -> Json:
    metadata = {"id": str(origin.interaction_id), "user": user(origin.user)}
    metadata |= {"authorizing_integration_owners": {}}
    fields: Json = {"application_id": application_id, "webhook_id": application_id}
    if origin.target_message_id:
        target = {"type": 2, "target_message_id": str(origin.target_message_id)}
        fields |= {"type": 23, "interaction_metadata": metadata | target}
    elif origin.command:
        fields |= {"type": 20, "interaction_metadata": metadata | {"type": 2}}
    elif origin.pressed_message_id:
        pressed = {"type": 3, "interacted_message_id": str(origin.pressed_message_id)}
        fields |= {"interaction_metadata": metadata | pressed}
    return fields
