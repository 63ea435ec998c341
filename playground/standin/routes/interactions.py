"""Routes that answer an interaction. Its token is their only credential, and permissions do not apply."""

import time

from playground.standin import drafts, payloads
from playground.standin.errors import ApiError, Json
from playground.standin.interaction import AUTOCOMPLETE, COMMAND, COMPONENT, MODAL_SUBMIT, Interaction
from playground.standin.limits import commands, components, fields
from playground.standin.model import EPHEMERAL, LOADING, Message, Modal, Upload
from playground.standin.routes.call import Call, Route

REPLY, DEFER, DEFER_UPDATE, UPDATE, SUGGEST, OPEN_MODAL = range(4, 10)

_ALLOWED = {
    COMMAND: (REPLY, DEFER, OPEN_MODAL),
    COMPONENT: (REPLY, DEFER, DEFER_UPDATE, UPDATE, OPEN_MODAL),
    AUTOCOMPLETE: (SUGGEST,),
    MODAL_SUBMIT: (REPLY, DEFER, DEFER_UPDATE, UPDATE),
}


def callback(call: Call) -> Json | None:
    interaction = call.world.interactions.get(call.parts["token"])
    if not interaction or interaction.id != call.id("interaction"):
        raise ApiError(10062)
    if interaction.acknowledged:
        raise ApiError(40060, excused=interaction.redelivered)
    if interaction.missed:
        interaction.report_late()
        raise ApiError(10062)
    kind = call.body.get("type", 0)
    allowed = _ALLOWED[interaction.kind]
    if not interaction.source:
        allowed = tuple(each for each in allowed if each not in (DEFER_UPDATE, UPDATE))
    fields.one_of(kind, "type", allowed)
    _respond(interaction, kind, fields.mapping(call.body.get("data"), "data"), call.files)
    interaction.acknowledge()
    if call.query.get("with_response", "").lower() not in ("1", "true"):
        return None
    return _receipt(interaction, kind)


def follow_up(call: Call) -> Json:
    interaction = _by_token(call)
    message = interaction.original
    # The first follow-up to "thinking" takes its place, and with it its audience.
    if message and message.loading:
        _edit(interaction, message, call.body, call.files)
    else:
        message = _reply(interaction, call.body, call.files)
    return payloads.message(message)


def get_message(call: Call) -> Json:
    return payloads.message(_message(call, _by_token(call)))


def edit_message(call: Call) -> Json:
    interaction = _by_token(call)
    message = _message(call, interaction)
    _edit(interaction, message, call.body, call.files)
    return payloads.message(message)


def delete_message(call: Call) -> None:
    call.world.delete(_message(call, _by_token(call)))


def _respond(interaction: Interaction, kind: int, data: Json, files: dict[str, Upload]) -> None:
    if kind == SUGGEST:
        commands.check_choices(data.get("choices"), "data.choices", interaction.focused_type)
        interaction.suggest(data.get("choices") or [])
    elif kind == OPEN_MODAL:
        _open_modal(interaction, data)
    elif kind in (REPLY, DEFER):
        interaction.original = _reply(interaction, data, files, loading=kind == DEFER)
    else:
        assert interaction.source
        if kind == UPDATE:
            _edit(interaction, interaction.source, data, files)
        interaction.original = interaction.source


def _reply(interaction: Interaction, body: Json, files: dict[str, Upload], loading: bool = False) -> Message:
    world = interaction.world
    message = Message(world.ids.next(), interaction.channel, world.bot, origin=interaction.origin)
    fields.integer(body.get("flags"), "flags", 0, 2**31)
    message.flags = (body.get("flags") or 0) | LOADING
    if not loading:
        drafts.apply(message, body, files)
    world.post(message)
    interaction.show(message)
    return message


def _edit(interaction: Interaction, message: Message, body: Json, files: dict[str, Upload]) -> None:
    was_loading = message.loading
    drafts.apply(message, body, files)
    interaction.world.edited(message, counts=not was_loading)
    interaction.show(message)


def _open_modal(interaction: Interaction, data: Json) -> None:
    components.check_modal(data)
    world = interaction.world
    modal = Modal(world.ids.next(), interaction.channel, world.bot, data["title"], flags=EPHEMERAL)
    modal.components = drafts.numbered(data["components"])
    modal.origin, modal.opened_from = interaction.origin, interaction.source
    modal.custom_id = data["custom_id"]
    interaction.show(modal)


def _receipt(interaction: Interaction, kind: int) -> Json:
    summary: Json = {"id": str(interaction.id), "type": interaction.kind}
    if not (message := interaction.original):
        return {"interaction": summary}
    summary |= {
        "response_message_id": str(message.id),
        "response_message_loading": message.loading,
        "response_message_ephemeral": message.ephemeral,
    }
    if kind not in (REPLY, UPDATE):
        return {"interaction": summary}
    return {"interaction": summary, "resource": {"type": kind, "message": payloads.message(message)}}


def _by_token(call: Call) -> Interaction:
    world = call.world
    interaction = world.interactions.get(call.parts["token"])
    if not interaction or not interaction.acknowledged or call.id("application") != world.application_id:
        raise ApiError(10015)
    if time.monotonic() - interaction.began > world.token_life:
        raise ApiError(50027)
    return interaction


def _message(call: Call, interaction: Interaction) -> Message:
    log = interaction.channel.log
    message = interaction.original if call.parts["message"] == "@original" else log.get(call.id("message"))
    if not message or message.id not in log:
        raise ApiError(10008)
    if message is not interaction.original and message.origin is not interaction.origin:
        raise ApiError(10008)
    return message


ROUTES: list[Route] = [
    ("POST", "/interactions/{interaction}/{token}/callback", callback),
    ("POST", "/webhooks/{application}/{token}", follow_up),
    ("GET", "/webhooks/{application}/{token}/messages/{message}", get_message),
    ("PATCH", "/webhooks/{application}/{token}/messages/{message}", edit_message),
    ("DELETE", "/webhooks/{application}/{token}/messages/{message}", delete_message),
]
