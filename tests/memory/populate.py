async def populate(desk):
    pass
