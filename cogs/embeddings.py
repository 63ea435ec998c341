"""The background work behind memory search. It has no commands."""

from bot.client import Daykeeper


async def setup(bot: Daykeeper) -> None:
    bot.loops["The search index"] = bot.app.embedder.keep_indexing
    bot.loops["The embedder"] = bot.app.embedder.keep_embedding
