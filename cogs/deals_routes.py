import hashlib

from aiohttp import web
from pydantic import Field

from bot.client import Daykeeper
from bot.formats.deals.campaign_fields import PostedCampaign
from bot.formats.documents import Lenient, Text, checked, parse_json
from bot.services import deliveries
from bot.services.deals import api
from bot.web.limits import read_body
from domain.deals.states import State
from domain.refusal import NotAllowed, TooLarge, UnknownToken
from domain.sources import token_hash
from storage.deals.setups import Token

LARGEST_CAMPAIGN = 256 * 1024  # it is read on the event loop


class _Query(Lenient):
    after: int = Field(default=0, ge=0, lt=2**62)
    limit: int = Field(default=api.A_PAGE, ge=1, le=api.A_PAGE)
    campaign: Text = ""
    state: State | None = None


class DealRoutes:
    def __init__(self, bot: Daykeeper) -> None:
        self._app = bot.app
        self._limit = bot.web.limit

    async def post_campaign(self, request: web.Request) -> web.Response:
        app, token = self._app, await self._token(request)
        body, delivery = await read_body(request), deliveries.Delivery(token.id)
        if key := request.headers.get("Idempotency-Key"):
            delivery = deliveries.Delivery(token.id, token_hash(key), hashlib.sha256(body).hexdigest())
            await app.db.read(deliveries.first_answer, delivery)  # a conflict, even where the body is invalid
        if len(body) > LARGEST_CAMPAIGN:
            raise TooLarge("The body is over a campaign's limit of 256 KiB.")
        posted = checked(PostedCampaign, parse_json(body))
        answer = await app.db.transact(
            token.server_id, lambda db: api.create_campaign(app.call(db, 0), token, delivery, posted)
        )
        return web.json_response(text=answer)

    async def get_deals(self, request: web.Request) -> web.Response:
        token, query = await self._token(request), checked(_Query, dict(request.query))
        asked = token.server_id, query.after, query.limit, query.campaign, query.state
        return web.json_response(await self._app.db.read(api.list_deals, *asked))

    async def _token(self, request: web.Request) -> Token:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise UnknownToken(
                "Send the header `Authorization: Bearer TOKEN`; `/server token` makes a token."
            )
        token = await self._app.db.read(api.identify, token_hash(secret.strip()))
        self._limit.spend(token.id, self._app.clock.real())
        allowed = self._app.settings.allowed_servers
        if allowed and token.server_id not in allowed:
            raise NotAllowed("This token's server is not in the operator's list of allowed servers.")
        return token


async def setup(bot: Daykeeper) -> None:
    routes = DealRoutes(bot)
    bot.web.add_routes(
        [web.post("/v1/campaigns", routes.post_campaign), web.get("/v1/deals", routes.get_deals)]
    )
