"""What the journeys share: moving through local time, and a record of all that was shown on the way.

JOURNEY_DIR=folder keeps each journey's transcript and pictures there, to be read as its person would.
"""

import os
import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from domain.time import SECOND, instant
from playground.standin.model import ChannelMessage
from playground.standin.protocol import BUTTON, MENUS, walk
from tests.support.spans import ZONE

FOCUSED = re.compile(r"\*\*(?:(\d+) h)? ?(?:(\d+) min)?\*\* focused")


@dataclass(frozen=True)
class Entry:
    """A message as it stood at one time. Each edit that changes it is an entry of its own."""

    at: datetime
    message: ChannelMessage
    text: str
    controls: tuple[str, ...]
    files: dict[str, bytes]
    is_edit: bool
    is_prompted: bool  # by a command, a button or a chat message

    @property
    def notifies(self):
        silent = self.message.flags & 1 << 12
        return self.message.author.bot and not (self.is_edit or self.is_prompted or silent)


class Diary:
    """`with Diary(live, "student") as diary:` records from then on. Set `zone` anew after a flight."""

    def __init__(self, live, name, zone=ZONE):
        self.live = live
        self.name = name
        self.zone = zone
        self.entries = []
        self._lines = []
        self._pictures = {}
        self._last = {}
        self._day = None
        self._chatted_at = {}  # by channel, the clock's offset

    def __enter__(self):
        self.live.discord.watchers.append(self._watch)
        return self

    def __exit__(self, *_):
        self.live.discord.watchers.remove(self._watch)
        if root := os.environ.get("JOURNEY_DIR"):
            folder = Path(root, self.name)
            folder.mkdir(parents=True, exist_ok=True)
            for old in folder.glob("[0-9][0-9][0-9]-*"):
                old.unlink()
            (folder / "transcript.txt").write_text("\n".join(self._lines) + "\n", encoding="utf-8")
            for name, data in self._pictures.items():
                (folder / name).write_bytes(data)

    @property
    def now(self):
        return self.live.bot.now().astimezone(ZoneInfo(self.zone))

    async def until(self, when):
        """Lives on to the next "07:30" or "Mon 07:30", or to an aware datetime."""
        target = when if isinstance(when, datetime) else self._next(when)
        await self.wait(seconds=target.timestamp() - self.now.timestamp())

    async def wait(self, **length):
        """Takes timedelta's arguments. It stops at each due job, so that every message has its true time."""
        bot = self.live.bot
        end = instant(bot.now() + timedelta(**length))
        if not bot.running:
            return await bot.advance(max(0, end - instant(bot.now())) / SECOND)
        await bot.advance(0)
        while (now := instant(bot.now())) < end:
            # The watch on study rooms is due every minute, and says nothing.
            [(due_at,)] = self.live.rows("SELECT MIN(due_at) FROM jobs WHERE kind <> 'watch_rooms'")
            step = max(1, min(due_at or end, end) - now) / SECOND
            bot.offset += step  # for the entries that are made before the answer brings the same figure
            await bot.advance(step)
        return None

    def note(self, text):
        """A line of the story, for whoever reads the transcript."""
        self._write(f"-- {text}")

    def unprompted(self, channel=None):
        """The bot's new messages that nobody asked for, silent ones too."""
        return [
            entry
            for entry in self.entries
            if entry.message.author.bot
            and not (entry.is_edit or entry.is_prompted)
            and channel in (None, entry.message.channel)
        ]

    def _next(self, when):
        *weekday, clock = when.split()
        now = self.now
        days = (now.date() + timedelta(days=ahead) for ahead in range(8))
        moments = (datetime.combine(day, time.fromisoformat(clock), now.tzinfo) for day in days)
        # The clock also runs by itself, so a time that has only just passed means now.
        recent = now - timedelta(minutes=5)
        return next(each for each in moments if each > recent and weekday in ([], [f"{each:%a}"]))

    def _watch(self, kind, subject):
        if kind == "acknowledged" and subject.kind != 4:  # 4 is an autocomplete
            verb = "presses " if subject.source else "runs /"
            self._write(f"{subject.user.name} {verb}{subject.name}")
        elif kind == "deleted":
            self._write(f"deleted in {subject.channel.name}: {subject.text[:60]!r}")
        elif kind == "message" and not subject.loading:
            self._record(subject)

    def _record(self, message):
        earlier, controls = self._last.get(message.id), tuple(_controls(message))
        if earlier and (earlier.text, earlier.controls, earlier.files) == (
            message.text,
            controls,
            message.files,
        ):
            return
        if not message.author.bot:
            self._chatted_at[message.channel.id] = self.live.bot.offset
        is_reply = message.author.bot and self._chatted_at.get(message.channel.id) == self.live.bot.offset
        is_prompted = bool(message.origin or message.reply_to or is_reply)
        entry = Entry(self.now, message, message.text, controls, message.files, bool(earlier), is_prompted)
        self._last[message.id] = entry
        self.entries.append(entry)
        marks = {"edit": earlier, "private": message.ephemeral, "NOTIFIES": entry.notifies}
        marked = "".join(f" ({mark})" for mark, applies in marks.items() if applies)
        lines = [
            *entry.text.splitlines(),
            *filter(None, [" ".join(controls)]),
            *self._save_pictures(entry, earlier),
        ]
        self._write(f"{message.author.name} in {message.channel.name}{marked}", *lines)

    def _save_pictures(self, entry, earlier):
        for name, data in entry.files.items():
            if not earlier or earlier.files.get(name) != data:
                kept = f"{len(self._pictures):03}-{entry.at:%d-%H%M}-{name}"
                self._pictures[kept] = data
                yield f"<{kept}>"

    def _write(self, heading, *lines):
        now = self.now
        if now.date() != self._day:
            self._day = now.date()
            self._lines.append(f"\n======== {now:%A %d %B} ({self.zone})")
        self._lines += [f"{now:%H:%M} {heading}", *(f"      | {line}" for line in lines)]


def repeated(entries, at_most=3, min_words=5):
    """The sentences that over `at_most` of these messages hold, with counts. Figures are ignored."""
    counts = Counter()
    for entry in entries:
        sentences = re.split(r"(?<=[.!?])\s+|\n", re.sub(r"\d+", "0", entry.text))
        counts.update({each for each in sentences if len(re.findall(r"[^\W\d]{2,}", each)) >= min_words})
    return {sentence: count for sentence, count in counts.items() if count > at_most}


def between(entries, start, end):
    """Those from "23:00" up to "07:00" of any day, in the zone that each was written in."""
    start, end = time.fromisoformat(start), time.fromisoformat(end)
    if start <= end:
        return [entry for entry in entries if start <= entry.at.time() < end]
    return [entry for entry in entries if not end <= entry.at.time() < start]


def focused_minutes(text):
    """As a card, a summary or a review states them."""
    hours, minutes = FOCUSED.search(text).groups(default=0)
    return 60 * int(hours) + int(minutes)


def _controls(message):
    for part in walk(message.components):
        if part["type"] == BUTTON:
            yield f"({part.get('label')})" if part.get("disabled") else f"[{part.get('label')}]"
        elif part["type"] in MENUS:
            options = " | ".join(option["label"] for option in part.get("options", []))
            yield f"[{part.get('placeholder')}: {options}]"
