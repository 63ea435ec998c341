"""Three real processes on one database, each with a shard, a port and a data folder of its own."""

import asyncio
import copy

from tests.support.forking import ForkedBot

SIZE = 3


class Fleet:
    def __init__(self, live):
        self.discord = live.discord
        self.lives = [live, *(copy.copy(live) for _ in range(1, SIZE))]
        url, first = live.bot.env["DAYKEEPER_DATABASE_URL"], live.bot
        for shard, each in enumerate(self.lives):
            each.server = self.discord.add_server(f"Server {shard}", shard=(shard, SIZE))
            if shard:
                each.bot = ForkedBot(
                    self.discord, first.data_dir.with_name(f"data-{shard}"), {}, first.offset
                )
            each.bot.env |= {
                "DAYKEEPER_DATABASE_URL": url,
                "DAYKEEPER_SHARD_COUNT": str(SIZE),
                "DAYKEEPER_SHARD_IDS": str(shard),
                "DAYKEEPER_EMBEDDING_MODEL": "off",
                "DAYKEEPER_RATE_LIMIT": "0",
            }

    @property
    def bots(self):
        return [live.bot for live in self.lives]

    async def start(self):
        await asyncio.gather(*(bot.start() for bot in self.bots if not bot.running))
        return self

    def add_person(self, name):
        """Who is in a server of each shard."""
        person = self.discord.add_person(name, self.lives[0].server)
        for live in self.lives[1:]:
            live.server.add_member(person)
        return person
