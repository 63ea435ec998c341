"""The least that aiohttp can be: a handler that does nothing."""

import sys

from aiohttp import web


async def nothing(_: web.Request) -> web.Response:
    return web.Response()


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.post("/v1/activity", nothing)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[-1]), access_log=None, print=None)
