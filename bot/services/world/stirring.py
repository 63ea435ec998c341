"""Lets a mood change the world."""

from dataclasses import replace

from bot.formats.world.atlas import built_in_atlas
from bot.services.call import Call
from domain.mood.model import Levels
from domain.world import weather
from storage.world import worlds


def stir(call: Call, emotions: Levels) -> None:
    """Reads nothing in a calm mood, and once in a mood that has done its work already."""
    if not weather.strong(emotions):
        return
    db, member_id, cap = call.db, call.user_id, call.installation.caps.modifiers
    lying = worlds.modifiers(db, member_id, call.now)
    new, renewed = weather.brought_by(emotions, built_in_atlas(), lying, cap, call.now)
    if new or renewed:
        worlds.expire_modifiers(db, member_id, call.now)
        for modifier in (*new, *renewed):
            worlds.save_modifier(db, member_id, modifier)
        worlds.save(
            db, member_id, replace(worlds.get(db, member_id), last_emotion=weather.last_emotion(emotions))
        )
