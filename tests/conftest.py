import aiohttp
import hypothesis
import pytest

from bot.app import open_app
from bot.config import load_settings
from playground.standin.server import StandIn
from tests.support import openapi
from tests.support.desk import Desk
from tests.support.live import WRITE_WINDOW, Live
from tests.support.spans import at

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
async def app(tmp_path):
    """Its clock stands at 10:00 on a Wednesday until it is moved."""
    settings = load_settings({"DAYKEEPER_DATA_DIR": str(tmp_path / "data")}, tmp_path / ".env")
    async with open_app(settings) as app:
        app.clock.real = lambda: at("10:00")
        yield app


@pytest.fixture
async def desk(app):
    return await Desk(app).start()


@pytest.fixture
async def unstarted(tmp_path):
    """Every test on the real process also checks all that it sent to Discord, and its log."""
    async with StandIn(write_window=WRITE_WINDOW) as discord, aiohttp.ClientSession() as http:
        live = Live(discord, http, tmp_path / "data")
        try:
            yield live
        finally:
            await live.bot.kill()
            print(live.bot.log)
        assert not discord.violations
        assert live.may_log_errors or "Traceback" not in live.bot.log
        assert not live.token or live.token not in live.bot.log
        if openapi.SPEC.exists():
            assert not openapi.problems(discord.requests)


@pytest.fixture
async def live(unstarted):
    await unstarted.bot.start()
    return unstarted
