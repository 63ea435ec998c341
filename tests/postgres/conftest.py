import pytest

from tests.postgres.fleet import Fleet
from tests.support.stacks import has_a_stack


@pytest.fixture
async def fleet(unstarted):
    fleet = Fleet(unstarted)
    yield fleet
    for bot in fleet.bots[1:]:
        await bot.kill()
        print(bot.log)
        assert not has_a_stack(bot.log)
