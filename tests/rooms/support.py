from bot.rooms import studying
from domain.rooms import Sighting

SERVER, LIBRARY, QUIET, LOUNGE = 10, 11, 12, 13


async def enter(desk, channel=LIBRARY, session="first", server=SERVER):
    await desk.do(studying.record_sighting, Sighting(server, channel, session))


async def leave(desk, server=SERVER):
    await desk.do(studying.record_sighting, Sighting(server))


async def minutes(desk):
    return (await desk.day())["focused_minutes"]
