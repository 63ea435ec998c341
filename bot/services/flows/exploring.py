"""The mood lies on the world, and what is found there moves the mood."""

from dataclasses import replace

from bot.messages.model import Message
from bot.messages.world import finds, limits, overview
from bot.services.call import Call
from bot.services.mood.feelings import Feelings
from bot.services.world import growth, stirring, views
from domain.mood.model import Event
from domain.refusal import Refusal
from domain.text import shortened
from domain.world import exploring, weather
from domain.world.atlas import Zone
from domain.world.earning import REACH
from domain.world.exploring import Survey
from domain.world.model import Discovery, Explored
from storage.world import discoveries, worlds


def show_world(call: Call) -> Message:
    feelings = Feelings(call)
    feelings.meet()  # as exploring would, so that the map promises what it then gives
    found = sum(discoveries.counts(call.db, call.user_id).values())
    survey = views.survey(call, feelings.mood.emotions)
    return overview.overview(survey, found, call.member, call.now, call.installation.caps)


def explore(call: Call, typed: str) -> Message:
    """Without a zone, one with a modifier, else the last one, else the nearest that still hides something."""
    db, member_id, feelings = call.db, call.user_id, Feelings(call)
    stirring.stir(call, feelings.mood.emotions)
    survey = views.survey(call)
    zone = _named(survey, typed) if typed else _most_promising(survey)
    room = _room_to_explore(call, survey, zone)
    usual, added = exploring.finds(survey, zone)
    taken = [*usual, *added][:room]
    for order, lore in enumerate(taken):  # a millisecond apart, which keeps a story in order
        found = Discovery(lore.category, lore.name, lore.text, lore.zone or zone.name, call.now + order)
        discoveries.save(db, member_id, found)
    visited = next((each for each in survey.explored if each.zone == zone.name), Explored(zone.name))
    worlds.save_explored(db, member_id, replace(visited, visits=visited.visits + 1))
    growth.raise_to(call, survey.standing.earnings)
    emotions = feelings.mood.emotions
    felt = weather.last_emotion(emotions) if weather.strong(emotions) else survey.world.last_emotion
    worlds.save(db, member_id, replace(survey.world, last_zone=zone.name, last_emotion=felt))
    feelings.feel(Event.DISCOVERY)
    stirring.stir(call, feelings.mood.emotions)
    feelings.save()
    full = limits.full("discoveries", call.installation.caps.discoveries) if len(taken) == room else ""
    return finds.explored(zone, taken, added, (survey, views.survey(call)), full, member_id)


def explore_by_button(call: Call, spent: int, handle: str) -> Message:
    if spent != sum(zone.visits for zone in worlds.explored(call.db, call.member.id)):
        raise Refusal("That message is out of date, so nothing was spent. `/world explore` goes on.")
    return explore(call, handle)


def _named(survey: Survey, typed: str) -> Zone:
    wanted = typed.casefold().replace("’", "'")
    exact = [zone for zone in survey.zones if wanted in (zone.name.casefold(), overview.handle_of(zone.name))]
    fitting = exact or [zone for zone in survey.zones if wanted in zone.name.casefold()]
    if len(fitting) != 1:
        problem = "Several zones match" if fitting else "There is no zone called"
        raise Refusal(f'{problem} "{typed}". `/world show` has the map.')
    return fitting[0]


def _most_promising(survey: Survey) -> Zone:
    if promising := survey.promising:
        return max(promising, key=lambda z: (bool(survey.modifiers_on(z)), z.name == survey.world.last_zone))
    rising = survey.next_to_rise
    ahead = f" {rising.name} rises at {rising.complexity - REACH} intellect." if rising else ""
    raise Refusal(f"You have found all that is within reach, and your explorations will keep.{ahead}")


def _room_to_explore(call: Call, survey: Survey, zone: Zone) -> int:
    """How many more discoveries fit. Refuses where exploring would give nothing."""
    standing, caps = survey.standing, call.installation.caps
    if not standing.reaches(zone.complexity):
        raise Refusal(
            f"{zone.name} rises at {zone.complexity - REACH} intellect, and you have {standing.intellect}."
        )
    if not survey.left_in(zone):
        raise Refusal(f'You have found everything in "{shortened(zone.name, 80)}", so nothing was spent.')
    if not standing.explorations:
        raise Refusal(f"You have no exploration left. {overview.how_to_earn(standing, call.member)}")
    if not survey.has_explored(zone) and len(survey.explored) >= caps.explored_zones:
        raise Refusal(f"{limits.full('explored zones', caps.explored_zones)} Nothing was spent.")
    room = caps.discoveries - sum(discoveries.counts(call.db, call.user_id).values())
    if room <= 0:
        raise Refusal(f"{limits.full('discoveries', caps.discoveries)} Nothing was spent.")
    return room
