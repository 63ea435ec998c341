"""Turns overlapping reports from any number of devices into one verdict for each moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

from domain.categories.model import Verdict
from domain.focus.judge import Judge
from domain.focus.ranges import Layer, cut, mask, side_by_side, topmost
from domain.focus.spans import FILLED_GAP, IN_AN_EDITOR, Content, Kind, Span


class Evidence(IntEnum):
    """Strongest first."""

    MANUAL = 1
    WINDOW = 2
    HEARTBEAT = 3
    AUDIO = 4
    ROOM = 5


_OFF_SCREEN = (Kind.EDITOR, Kind.BEAT_RUN, Kind.MANUAL, Kind.ROOM)

Sighting = tuple[Verdict, Content]
Claim = tuple[Evidence, Span, Layer[Sighting]]


def timeline(joined: Iterable[Span], judge: Judge) -> list[Layer[Verdict]]:
    """The member's active time, in order and without overlaps."""
    return [Layer(start, end, verdict) for start, end, (verdict, _) in sightings(joined, judge)]


def sightings(joined: Iterable[Span], judge: Judge) -> list[Layer[Sighting]]:
    """The timeline, with what was on the screen."""
    tabs: list[Span] = []
    devices: dict[str, list[Span]] = defaultdict(list)
    for span in joined:
        (tabs if span.content.kind is Kind.TAB else devices[span.content.device]).append(span)
    claims = [claim for spans in devices.values() for claim in _claims(spans, tabs, judge)]
    return side_by_side(layer for _, _, layer in claims) or topmost(
        ((evidence, *_precedence(span)), layer) for evidence, span, layer in claims
    )


def _claims(spans: Sequence[Span], tabs: Sequence[Span], judge: Judge) -> Iterator[Claim]:
    """What one device says that the member was doing."""
    by_kind: dict[Kind, list[Span]] = defaultdict(list)
    for span in spans:
        by_kind[span.content.kind].append(span)
    windows = by_kind[Kind.WINDOW] + by_kind[Kind.PHONE]
    screen = _in_front(_gaps_filled(windows))
    if tabs:
        screen = list(_with_tabs(screen, tabs, judge))
    others = [Layer(span.start, span.end, span) for kind in _OFF_SCREEN for span in by_kind[kind]]
    seen = {content: _seen(content, judge) for content in {span.content for _, _, span in screen + others}}
    locks = {content for (verdict, content), _, _ in seen.values() if verdict.locked}
    locked = [(start, end) for start, end, span in screen if span.content in locks] if locks else []
    absent = mask([*locked, *((span.start, span.end) for span in by_kind[Kind.AWAY])])
    for begin, finish, span in screen + others:
        sighting, if_present, if_away = seen[span.content]
        for start, end, away in cut(begin, finish, absent) if absent else [(begin, finish, None)]:
            if start < end and (evidence := if_away if away else if_present):
                yield evidence, span, Layer(start, end, sighting)


def _seen(content: Content, judge: Judge) -> tuple[Sighting, Evidence | None, Evidence | None]:
    verdict = judge.verdict(content)
    return (verdict, content), _evidence(content, verdict, away=False), _evidence(content, verdict, away=True)


def _evidence(content: Content, verdict: Verdict, away: bool) -> Evidence | None:
    if content.kind is Kind.MANUAL:
        return Evidence.MANUAL
    if content.kind is Kind.ROOM:  # reading on paper looks like being away from the keyboard
        return Evidence.ROOM
    if away:
        return Evidence.AUDIO if verdict.call or content.audible else None
    return Evidence.HEARTBEAT if content.kind in IN_AN_EDITOR else Evidence.WINDOW


def _precedence(span: Span) -> tuple[int, str, str, str, Content]:
    content = span.content
    return -span.start, content.device, content.app, content.title, content


def _in_front(spans: Iterable[Span]) -> list[Layer[Span]]:
    layers = [Layer(span.start, span.end, span) for span in spans]
    return side_by_side(layers) or topmost((_precedence(layer.value), layer) for layer in layers)


def _gaps_filled(windows: Sequence[Span]) -> list[Span]:
    """Trackers poll, so each change of window leaves a short hole. The earlier window fills it."""
    filled = sorted(windows)
    last = 0  # the window that reaches furthest so far
    for index, window in enumerate(filled):
        reach = filled[last].end
        if window.end >= reach:
            if 0 < window.start - reach <= FILLED_GAP:
                filled[last] = Span(filled[last].start, window.start, filled[last].content)
            last = index
    return filled


def _with_tabs(windows: Iterable[Layer[Span]], tabs: Sequence[Span], judge: Judge) -> Iterator[Layer[Span]]:
    """Puts its tab in the place of each browser window."""
    tabs_by_app: dict[str, list[Layer[Span]]] = {}
    for layer in windows:
        window = layer.value
        app = window.content.app
        if app not in tabs_by_app:
            tabs_by_app[app] = _in_front(tab for tab in tabs if judge.shows(window.content, tab.content))
        for start, end, tab in cut(layer.start, layer.end, tabs_by_app[app]):
            # An extension that may not see private windows goes on reporting the last ordinary tab.
            if tab is None or (window.content.private and not tab.content.private):
                yield Layer(start, end, window)
            else:
                shown = tab.content._replace(device=window.content.device, app=app)
                yield Layer(start, end, Span(max(tab.start, window.start), tab.end, shown))
