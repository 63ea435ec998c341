"""`/habits`, `/battery`, `/status`, and the routes for devices and preferences."""

import asyncio
import contextlib
from dataclasses import replace

from aiohttp import web
from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.coach import feedback
from bot.core.app import App
from bot.core.documents import parse_json
from bot.discord_io.answering import acknowledge, one_line, own_choices, save, save_in_place, show
from bot.discord_io.buttons import bind, button
from bot.discord_io.client import Daykeeper, Interaction
from bot.habits import preferences, views
from bot.habits.devices import device_as_json, read_device, reported_zone
from bot.sources import devices
from bot.web.server import Post
from domain.habits.points import UPTIME_TICK
from domain.refusal import TooLarge
from domain.sources import SourceKind
from domain.time import SECOND
from storage.errors import SaveFailed
from storage.habits.points import record_uptime

Choices = list[app_commands.Choice[str]]

# These bodies are read on the event loop, and a real one is a few lines.
MAX_BODY_BYTES = 64 * 1024
_NO_DEVICE = "No device has reported yet; POST /v1/device takes a report."


class Habits(commands.GroupCog, group_name="habits", group_description="What I have learned about you"):
    @app_commands.command(name="show", description="Your hours and preferences, and how much they rest on")
    async def show_(self, interaction: Interaction) -> None:
        await show(interaction, feedback.show_habits)

    @app_commands.command(description="Forget all that I have learned about you, or one thing")
    @app_commands.describe(
        control="Forget only this, such as sprint_length", device="Forget only this device and its reports"
    )
    async def reset(
        self,
        interaction: Interaction,
        control: Range[str, 1, 100] | None = None,
        device: Range[str, 1, 100] | None = None,
    ) -> None:
        if control is None and device is None:
            await show(interaction, views.confirm_reset)
        else:
            only = control and one_line(control), device and one_line(device)
            await save(interaction, feedback.reset_habits, *only)

    @reset.autocomplete("control")
    async def _controls(self, interaction: Interaction, so_far: str) -> Choices:
        return await own_choices(interaction, so_far, views.controls)

    @reset.autocomplete("device")
    async def _devices(self, interaction: Interaction, so_far: str) -> Choices:
        return await own_choices(interaction, so_far, views.device_names)


@button("habits.forget", owned=True)
async def _forget(pressed: Interaction) -> None:
    await save_in_place(pressed, feedback.reset_habits, None, None)


bind("habits.relearn", save_in_place, views.relearn_hours, owned=True)


@app_commands.command(description="Each device's charge, drain and time left")
async def battery(interaction: Interaction) -> None:
    await show(interaction, views.show_battery)


class StatusCommand(commands.Cog):
    def __init__(self, app: App) -> None:
        self._app = app
        self._booted_at, self._really_booted_at = app.clock.now(), app.clock.real()

    @app_commands.command(description="Your lifetime totals, my uptime, and how much I store about you")
    async def status(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await self._save_uptime()
        await show(interaction, views.show_status, max(0, self._app.clock.real() - self._really_booted_at))

    async def count_uptime(self) -> None:
        try:
            while True:
                await asyncio.sleep(UPTIME_TICK / SECOND)
                await self._save_uptime()
        finally:
            await self._save_uptime()  # at shutdown

    async def _save_uptime(self) -> None:
        with contextlib.suppress(SaveFailed):  # what was last saved is shown
            await self._app.db.transact(None, record_uptime, self._booted_at, self._app.clock.now())


class HabitRoutes:
    def __init__(self, bot: Daykeeper) -> None:
        self._app = bot.app
        self._web = bot.web

    async def post_device(self, request: web.Request) -> web.Response:
        post = await self._web.post(request, SourceKind.ACTIVITYWATCH, SourceKind.PHONE)
        document = _document(post)
        report, zone = read_device(document, post.member.zone, self._app.clock.now()), reported_zone(document)
        if post.source.kind is SourceKind.ACTIVITYWATCH:
            post = replace(post, delivery=replace(post.delivery, counts_as_activity=False))
        return await self._web.save(
            post, lambda ctx: devices.save_device_report(ctx, post.source, report, zone)
        )

    async def get_device(self, request: web.Request) -> web.Response:
        sender = await self._web.sender(request)
        device = await self._app.query(sender.member.id, device_as_json)
        return web.json_response(device) if device else web.json_response({"error": _NO_DEVICE}, status=404)

    async def post_override(self, request: web.Request) -> web.Response:
        post = await self._web.post(request)
        choice = preferences.read_override(_document(post), post.member.zone, self._app.clock.now())
        return await self._web.save(post, lambda ctx: preferences.record_posted_choice(ctx, choice))

    async def get_preferences(self, request: web.Request) -> web.Response:
        sender = await self._web.sender(request)
        return web.json_response(await self._app.query(sender.member.id, preferences.preferences_as_json))


def _document(post: Post) -> object:
    if len(post.body) > MAX_BODY_BYTES:
        raise TooLarge(f"The body is over this route's limit of {MAX_BODY_BYTES // 1024} KiB.")
    return parse_json(post.body)


async def setup(bot: Daykeeper) -> None:
    await bot.add_cog(Habits())
    bot.tree.add_command(battery)
    await bot.add_cog(cog := StatusCommand(bot.app))
    bot.loops["The count of uptime"] = cog.count_uptime
    routes = HabitRoutes(bot)
    bot.web.add_routes(
        [
            web.post("/v1/device", routes.post_device),
            web.get("/v1/device", routes.get_device),
            web.post("/v1/overrides", routes.post_override),
            web.get("/v1/preferences", routes.get_preferences),
        ]
    )
