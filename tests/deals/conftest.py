import pytest

from tests.deals.office import Office
from tests.deals.stage import Stage


@pytest.fixture
async def office(app):
    return await Office(app).set_up()


@pytest.fixture
async def talk(office):
    return await office.open()


@pytest.fixture
async def stage(live):
    return await Stage(live).set_up()
