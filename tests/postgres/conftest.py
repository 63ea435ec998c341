import pytest

from tests.postgres.fleet import Fleet


@pytest.fixture
async def fleet(unstarted):
    fleet = Fleet(unstarted)
    yield fleet
    for bot in fleet.bots[1:]:
        await bot.kill()
        print(bot.log)
        assert "Traceback" not in bot.log
