"""What the page's control panel does. Each control returns a sentence about what happened."""

import asyncio
import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from playground import campaign, made_up, tracker
from playground.stage import OPENING_HOUR, Stage
from playground.standin.errors import ClientRefusal
from playground.standin.person import Person
from playground.standin.places import Channel

# Real seconds between the quarters of a made-up hour, so that the eye can follow the meter.
PACE = 0.7

_QUARTER = 900
_WORKING_HOURS = range(8, 19)
# A charge for every ten minutes: a laptop under load, which loses about 40 points an hour.
_DISCHARGE = (74, 68, 61, 55, 47, 41, 34, 28, 20, 13)
_LONGEST_MOVE = timedelta(days=31)


@dataclass(frozen=True)
class Controls:
    stage: Stage
    person: Person
    zone: ZoneInfo

    async def arrive(self) -> str:
        if not self.stage.notes.zone:
            async with self.stage.doing("Setting the clock"):
                await self._set_clock()
        return ""

    async def load_week(self) -> str:
        return f"Sent a made-up week of {await self._load(weeks=1):,} windows."

    async def load_month(self) -> str:
        await self._load(weeks=4)
        async with self.stage.doing("Looking for patterns"):
            await self.stage.advance_to(self.stage.bot.now() + timedelta(minutes=1))
        return "Sent four made-up weeks. Try /habits show, and /focus week for an insight."

    async def live_hour(self, kind: made_up.Kind) -> str:
        stage = self.stage
        async with stage.doing(f"Living a {kind} hour"):
            await tracker.connect(stage, self.person, self.zone.key)
            began = stage.bot.now().replace(second=0, microsecond=0)
            nearest_quarter = datetime.fromtimestamp(round(began.timestamp() / _QUARTER) * _QUARTER, UTC)
            for quarter in range(1, 5):
                await asyncio.sleep(PACE if quarter > 1 else 0)
                ended = nearest_quarter + timedelta(seconds=quarter * _QUARTER)
                await stage.advance_to(ended)
                minutes = (ended - began) // timedelta(minutes=1)
                await self._post(made_up.stretch(began, minutes, kind, self._seed))
                self._lived.append([began.timestamp(), ended.timestamp()])
                await self._settle()
                began = ended
            meter = await tracker.meter(stage, self.person, self.zone.key)
        if nearest_quarter.astimezone(self.zone).hour not in _WORKING_HOURS:
            return f"Lived a {kind} hour. Outside working hours the bot stays quiet: try the next morning."
        return f"Lived a {kind} hour. The meter is at {meter}."

    async def drain_battery(self) -> str:
        stage, sender = self.stage, (self.stage, self.person, self.zone.key)
        async with stage.doing("Draining a battery"):
            await tracker.report_battery(*sender, 80, on_battery=False)
            for percent in _DISCHARGE:
                await stage.advance_to(stage.bot.now() + timedelta(minutes=10))
                await tracker.report_battery(*sender, percent, on_battery=True)
            await self._settle()
        return (
            f"A made-up laptop ran down to {_DISCHARGE[-1]}% in {10 * len(_DISCHARGE)} minutes. Try /battery."
        )

    async def load_campaign(self) -> str:
        stage = self.stage
        async with stage.doing("Loading a campaign"):
            stage.require_bot()
            stage.notes.campaigns += 1
            name = f"Made-up launch {stage.notes.campaigns}"
            await campaign.create(stage.manager, name, stage.deals, stage.escalations, stage.managers)
            for creator, views in zip(stage.creators, ("50k", "20k"), strict=True):
                await campaign.make_offer(stage.manager, name, creator, views, stage.escalations)
        return "Mira's campaign has made Ada and Ben an offer each. Name your price."

    def side(self, side: str) -> tuple[Person, Channel]:
        """Who to be, and where. Ben stays Ben as the creator."""
        stage = self.stage
        if side == "manager":
            return stage.manager, stage.escalations
        creator = self.person if self.person in stage.creators else stage.creators[0]
        if not (thread := campaign.thread_of(creator)):
            raise ClientRefusal(f"{creator.name} has no deal yet. Load a campaign first.")
        return creator, thread

    async def take_export(self, export: bytes) -> str:
        async with self.stage.doing("Reading your export"):
            accepted = await tracker.post(self.stage, self.person, self.zone.key, "/v1/activitywatch", export)
            await self._settle()
        return f"The bot accepted {accepted:,} spans. Look for their days in /focus history."

    async def move_clock(self, minutes: float) -> str:
        if not 0 < minutes * 60 <= _LONGEST_MOVE.total_seconds():
            raise ClientRefusal(f"The clock moves forward, by {_LONGEST_MOVE.days} days at most.")
        async with self.stage.doing("Moving the clock"):
            await self.stage.advance_to(self.stage.bot.now() + timedelta(minutes=minutes))
        return self._time_passed()

    async def next_morning(self) -> str:
        async with self.stage.doing("Moving the clock"):
            await self.stage.advance_to(self.stage.next_time_it_is(9, self.zone))
        return self._time_passed()

    async def kill(self) -> str:
        await self.stage.kill_bot()  # Does not wait its turn: a kill may come in the middle of anything.
        return "Killed the bot, with no chance to save or clean up."

    async def start(self) -> str:
        async with self.stage.doing("Starting the bot"):
            await self.stage.start_bot()
        return "The bot is back."

    async def start_afresh(self) -> str:
        async with self.stage.doing("Starting afresh"):
            await self.stage.forget_everything()
            await self._set_clock()
            await self.stage.start_bot()
        return "Everything is as new."

    @property
    def _seed(self) -> int:
        return list(self.stage.cast).index(self.person) + 1

    @property
    def _lived(self) -> list[list[float]]:
        return self.stage.notes.lived.setdefault(str(self.person.id), [])

    def _was_lived(self, span: made_up.Span) -> bool:
        """A week that is loaded later must not rewrite the hours that were watched."""
        start = datetime.fromisoformat(span["start"]).timestamp()
        return any(start < ended and began < start + span["seconds"] for began, ended in self._lived)

    async def _set_clock(self) -> None:
        stage = self.stage
        if not stage.notes.zone and stage.bot.now().astimezone(self.zone).hour != OPENING_HOUR:
            await stage.advance_to(stage.next_time_it_is(OPENING_HOUR, self.zone))
        stage.notes.zone = self.zone.key

    async def _load(self, weeks: int) -> int:
        async with self.stage.doing("Loading made-up days"):
            spans = made_up.week(self.stage.bot.now(), self.zone.key, self._seed, weeks)
            accepted = await self._post([span for span in spans if not self._was_lived(span)])
            await self._settle()
        return accepted

    async def _post(self, spans: list[made_up.Span]) -> int:
        body = json.dumps({"spans": spans}).encode()
        return await tracker.post(self.stage, self.person, self.zone.key, "/v1/activity", body)

    async def _settle(self) -> None:
        await self.stage.bot.advance(0)

    def _time_passed(self) -> str:
        now = f"It is now {self.stage.bot.now().astimezone(self.zone):%A, %H:%M}"
        return f"{now}." if self.stage.bot.running else f"{now}. The bot will catch up when it starts."
