"""Keeps the stays in step with who is in which voice channel: by events, and by looking after any gap."""

import asyncio
from collections import defaultdict

import discord
from discord.ext import commands

from bot.client import Daykeeper
from bot.services.flows import studying
from bot.tasks import until_done, wait_for
from domain.rooms.stays import SEEN_EVERY, TRUSTED_FOR, Sighting
from domain.time import SECOND
from storage.rooms import rooms, stays
from storage.session import Session
from storage.writer import Priority

Sightings = dict[int, list[Sighting]]  # by user, oldest first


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
            if await self._app.db.read(rooms.is_room, channel.id):
                await self._app.db.transact(channel.guild.id, rooms.remove, channel.guild.id, channel.id)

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
        channel_ids, known = await self._app.db.read(lambda db: (rooms.every_channel(db), stays.every(db)))
        found = {stay.member_id: [Sighting(stay.server_id)] for stay in known if self._sees(stay.server_id)}
        for room in map(self._bot.get_channel, channel_ids):
            if isinstance(room, discord.channel.VocalGuildChannel) and self._sees(room.guild.id):
                found |= {user: [_sighting(room.guild.id, at)] for user, at in room.voice_states.items()}
        ours = [stay for stay in known if self._app.settings.shards.includes(stay.server_id)]
        if unseen := [stay.member_id for stay in ours if stay.watched and stay.member_id not in found]:
            await self._app.db.transact(None, stays.lose_sight, unseen)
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
            return [user for user, own in allowed.items() if studying.would_change(app.call(db, user), own)]

        def see(db: Session, user: int) -> None:
            for seen in allowed[user]:
                studying.see(app.call(db, user), seen)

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
    await bot.add_cog(cog := RoomWatch(bot))
    bot.loops["The watch on study rooms"] = cog.run
