"""Study rooms and leaderboards: their commands, and the watch on voice channels."""

import asyncio
import contextlib
from collections import defaultdict
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.app import App
from bot.core.loops import until_done, wait_for
from bot.discord_io.answering import acknowledge, one_line, save, show
from bot.discord_io.api import NETWORK_ERRORS, DiscordApi
from bot.discord_io.buttons import bind, button, read_argument
from bot.discord_io.client import Daykeeper, Interaction
from bot.rooms import leaderboard as room_leaderboard
from bot.rooms import studying
from domain.refusal import NotAllowed, Refusal
from domain.rooms import SEEN_EVERY, TRUSTED_FOR, BoardPeriod, Sighting
from domain.time import MINUTE, SECOND
from storage import rooms as stored_rooms
from storage.errors import SaveFailed
from storage.session import Session
from storage.writer import Priority

PATIENCE_SECONDS = 5
REMEMBERED_FOR = MINUTE

# When Discord was asked, by server and member, so that pressing buttons does not use up its rate limit.
_asked_at: dict[tuple[int, int], int] = {}


Sightings = dict[int, list[Sighting]]  # by user, oldest first


# -- The commands of study rooms. They join the groups `/focus` and `/server`.


@app_commands.command(description="The voice channels in which time counts as focus")
@app_commands.describe(
    channel="A voice channel", action="Default: add the channel that you name, or show the rooms"
)
async def rooms(
    interaction: Interaction,
    channel: discord.VoiceChannel | discord.StageChannel | None = None,
    action: Literal["add", "remove", "remove all"] | None = None,
) -> None:
    # A server can override who sees a command, so the default permission is not enough.
    if interaction.guild_id is None or not interaction.permissions.manage_guild:
        raise NotAllowed("That needs the Manage Server permission.")
    if action == "remove all":
        await save(interaction, studying.remove_rooms, interaction.guild_id, None)
    elif channel and action == "remove":
        await save(interaction, studying.remove_rooms, interaction.guild_id, channel.id)
    elif channel:
        _check_fit(channel)
        await save(interaction, studying.add_room, interaction.guild_id, channel.id)
    elif action:
        raise Refusal(f"Name the `channel` to {action}.")
    else:
        await show(interaction, studying.show_rooms, interaction.guild_id)
    interaction.client.dispatch("rooms_changed")


@app_commands.command(description="Check in to your study room, or choose whether room time counts")
@app_commands.describe(counts="Whether your time in study rooms counts as focus")
async def room(interaction: Interaction, counts: bool | None = None) -> None:
    if counts is None:
        await save(interaction, studying.check_in)
    else:
        await save(interaction, studying.choose_counting, counts)
        interaction.client.dispatch("rooms_changed")


def _check_fit(channel: discord.VoiceChannel | discord.StageChannel) -> None:
    if channel == channel.guild.afk_channel:
        raise Refusal("That is where Discord moves people who are away, so it cannot be a study room.")
    if not channel.permissions_for(channel.guild.me).view_channel:
        raise Refusal("I can't see that channel. Give me View Channel there first.")


# A check-in may stand in a channel, so its buttons act on whoever presses them and answer privately.
@button("room.check_in")
async def _check_in(pressed: Interaction) -> None:
    await acknowledge(pressed, in_place=pressed.guild_id is None)  # in a DM, the answer replaces the question
    await save(pressed, studying.check_in)


@button("room.off")
async def _stop_counting(pressed: Interaction) -> None:
    await save(pressed, studying.choose_counting, False)


# -- `/focus leaderboard` and its buttons.


@app_commands.command(description="Who in this server focused most, of those who joined")
@app_commands.describe(
    period="Default: week",
    join="Whether this server sees your name and focused minutes",
    strike="For moderators: take somebody's minutes in this period off",
    restore="For moderators: undo a strike in this period",
)
async def leaderboard(
    interaction: Interaction,
    period: Literal["day", "week", "month"] = "week",
    join: bool | None = None,
    strike: discord.User | None = None,
    restore: discord.User | None = None,
) -> None:
    if sum(option is not None for option in (join, strike, restore)) > 1:
        raise Refusal("Give one of `join`, `strike` and `restore` at a time.")
    if interaction.guild_id is None:
        await show(interaction, room_leaderboard.show_own_boards)
    elif whose := strike or restore:
        _check_moderator(interaction)
        await _drop_leavers(interaction, interaction.guild_id, BoardPeriod(period))
        change = room_leaderboard.strike_entry if strike else room_leaderboard.restore_entry
        await save(interaction, change, interaction.guild_id, BoardPeriod(period), whose.id)
    elif join is None:
        await _show_board(interaction, interaction.guild_id, BoardPeriod(period))
    else:
        await _set_joined(interaction, interaction.guild_id, BoardPeriod(period), join)


def _check_moderator(interaction: Interaction) -> None:
    may, user = interaction.permissions, interaction.user
    # Manage Messages can be given for one channel, such as a member's own.
    everywhere = isinstance(user, discord.Member) and user.guild_permissions.manage_messages
    if not (may.manage_guild or may.moderate_members or everywhere):
        raise NotAllowed(
            "That needs the Manage Server, Manage Messages or Timeout Members permission "
            "for the whole server."
        )


async def _drop_leavers(interaction: Interaction, server_id: int, period: BoardPeriod, page: int = 0) -> None:
    await acknowledge(interaction)
    client = interaction.client
    await drop_leavers(client.app, client.api, interaction.user.id, server_id, period, page)


async def _show_board(interaction: Interaction, server_id: int, period: BoardPeriod, page: int = 0) -> None:
    await _drop_leavers(interaction, server_id, period, page)
    await show(interaction, room_leaderboard.show_board, server_id, period, page)


async def _set_joined(interaction: Interaction, server_id: int, period: BoardPeriod, joined: bool) -> None:
    await _drop_leavers(interaction, server_id, period)
    if joined:
        await save(
            interaction,
            room_leaderboard.join_board,
            server_id,
            period,
            one_line(interaction.user.display_name),
        )
    else:
        await save(interaction, room_leaderboard.leave_board, server_id, period)


async def _server_of(pressed: Interaction) -> int:
    """Acknowledges the press. The server comes from it, never from the button."""
    if pressed.guild_id is None:
        raise Refusal("That button no longer works. Run `/focus leaderboard` again.")
    # Chat offers the board in a channel too, where the presser's own standing must not replace the offer.
    await acknowledge(pressed, in_place=bool(pressed.message and pressed.message.flags.ephemeral))
    return pressed.guild_id


@button("board.show")
async def _turn(pressed: Interaction, period: BoardPeriod, page: str) -> None:
    # The buttons that change the period say "first", which keeps their ids apart from that of page 0.
    number = 0 if page == "first" else read_argument(int, page)
    await _show_board(pressed, await _server_of(pressed), period, max(number, 0))


@button("board.join")
async def _join(pressed: Interaction, period: BoardPeriod) -> None:
    await _set_joined(pressed, await _server_of(pressed), period, joined=True)


@button("board.leave")
async def _leave(pressed: Interaction, period: BoardPeriod) -> None:
    await _set_joined(pressed, await _server_of(pressed), period, joined=False)


bind("board.leave_all", save, room_leaderboard.leave_all_boards)


# -- Discord tells who leaves a server only with a privileged intent, so it is asked about those to be shown.


async def drop_leavers(
    app: App, api: DiscordApi, viewer_id: int, server_id: int, period: BoardPeriod, page: int
) -> None:
    """Also of those who move up in their place. Where Discord gives no clear answer, the entry stays."""
    now = app.clock.real()
    for key in [key for key, at in _asked_at.items() if not 0 <= now - at < REMEMBERED_FOR]:
        del _asked_at[key]
    with contextlib.suppress(TimeoutError, SaveFailed):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                shown = await app.ask(viewer_id, room_leaderboard.members_shown, server_id, period, page)
                unsure = [each for each in shown if each != viewer_id and (server_id, each) not in _asked_at]
                if not any(
                    await asyncio.gather(*(_drop_if_gone(app, api, server_id, each) for each in unsure))
                ):
                    return


async def _drop_if_gone(app: App, api: DiscordApi, server_id: int, member_id: int) -> bool:
    with contextlib.suppress(discord.HTTPException, *NETWORK_ERRORS):
        if not await api.member(server_id, member_id):
            await app.db.transact(member_id, stored_rooms.leave_board, server_id, member_id)
            return True
    _asked_at[server_id, member_id] = app.clock.real()
    return False


# -- Keeps the stays in step with who is in which voice channel: by events, and by looking after any gap.


class RoomWatch(commands.Cog):
    def __init__(self, bot: Daykeeper) -> None:
        self._bot, self._app = bot, bot.app
        self._waiting: Sightings = defaultdict(list)
        self._wake = asyncio.Event()
        self._shards: set[int] = set()  # those that are connected
        self._awake_at = self._app.clock.real()
        self._look_at = self._doubt_until = 0

    @commands.Cog.listener()
    async def on_voice_state_update(
        self, member: discord.Member, before: discord.VoiceState, after: discord.VoiceState
    ) -> None:
        server_id = member.guild.id
        # That they were there until now ends a gap. An event that is replayed does not say when it was.
        for state in (before, after) if before.channel and self._sees(server_id) else (after,):
            self._waiting[member.id].append(_sighting(server_id, state))
        self._wake.set()

    @commands.Cog.listener("on_shard_resumed")
    @commands.Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self._shards.add(shard_id)
        await self.look_again()

    @commands.Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._shards.discard(shard_id)
        await self.look_again()

    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener("on_guild_unavailable")
    @commands.Cog.listener("on_guild_remove")
    @commands.Cog.listener("on_rooms_changed")
    async def look_again(self, *_: object) -> None:
        self._look_at = 0
        self._wake.set()

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        async def forget() -> None:
            if await self._app.db.read(stored_rooms.is_room, channel.id):
                await self._app.db.transact(
                    channel.guild.id, stored_rooms.remove_room, channel.guild.id, channel.id
                )

        await until_done(forget, unless=lambda: self._bot.stopping)

    async def run(self) -> None:
        """A failed save loses its events, and the next look makes up for them."""
        self._awake_at, self._look_at = self._app.clock.real(), 0
        while True:
            self._wake.clear()
            real = self._app.clock.real()
            if real - self._awake_at > TRUSTED_FOR:  # the machine slept, and a dead line takes time to show
                self._doubt_until = real + TRUSTED_FOR
            self._awake_at = real
            arrived, self._waiting = self._waiting, defaultdict(list)
            await self._apply(arrived)
            if not 0 < self._look_at - real <= SEEN_EVERY:
                self._look_at = real + SEEN_EVERY
                await self._apply(await self._look())
            await wait_for(self._wake, min(SEEN_EVERY, self._look_at - self._app.clock.real()) / SECOND)

    async def _look(self) -> Sightings:
        channel_ids, known = await self._app.db.read(
            lambda db: (stored_rooms.every_channel(db), stored_rooms.all_stays(db))
        )
        found = {stay.member_id: [Sighting(stay.server_id)] for stay in known if self._sees(stay.server_id)}
        for room in map(self._bot.get_channel, channel_ids):
            if isinstance(room, discord.channel.VocalGuildChannel) and self._sees(room.guild.id):
                found |= {user: [_sighting(room.guild.id, at)] for user, at in room.voice_states.items()}
        ours = [stay for stay in known if self._app.settings.shards.includes(stay.server_id)]
        if unseen := [stay.member_id for stay in ours if stay.watched and stay.member_id not in found]:
            await self._app.db.transact(None, stored_rooms.mark_unwatched, unseen)
        return found

    def _sees(self, server_id: int) -> bool:
        """Whether the library's picture of that server is a true one. Of one that we left, it is."""
        real, guild = self._app.clock.real(), self._bot.get_guild(server_id)
        connected = self._shard_of(server_id) in self._shards
        awake = real >= self._doubt_until and real - self._awake_at <= TRUSTED_FOR
        return connected and awake and not (guild and guild.unavailable)

    def _shard_of(self, server_id: int) -> int:
        return (server_id >> 22) % (self._bot.shard_count or 1)

    async def _apply(self, sightings: Sightings) -> None:
        app = self._app
        allowed = {user: [self._allowed(user, seen) for seen in own] for user, own in sightings.items()}

        def changed(db: Session) -> list[int]:
            return [
                user for user, own in allowed.items() if studying.would_change(app.context(db, user), own)
            ]

        def see(db: Session, user: int) -> None:
            for seen in allowed[user]:
                studying.see(app.context(db, user), seen)

        users = await app.db.read(changed) if allowed else []
        await asyncio.gather(
            *(app.db.transact(user, see, user, priority=Priority.BACKGROUND) for user in users)
        )

    def _allowed(self, user_id: int, seen: Sighting) -> Sighting:
        users, servers = self._app.settings.allowed_users, self._app.settings.allowed_servers
        shut_out = (users and user_id not in users) or (servers and seen.server_id not in servers)
        return Sighting(seen.server_id) if shut_out else seen


def _sighting(server_id: int, state: discord.VoiceState) -> Sighting:
    return Sighting(server_id, state.channel.id if state.channel else None, state.session_id or "")


async def setup(bot: Daykeeper) -> None:
    bot.add_subcommand("server", rooms)
    bot.add_subcommand("focus", room)
    bot.add_subcommand("focus", leaderboard)
    await bot.add_cog(cog := RoomWatch(bot))
    bot.loops["The watch on study rooms"] = cog.run
