"""A sprint that others join. Each has their own, with the same end."""

from dataclasses import replace

from bot.messages.model import Message
from bot.messages.nudges import sprints as messages
from bot.services.call import Call
from bot.services.flows import sprinting
from bot.services.focus import breaks
from bot.services.nudges import sprints, tasks
from domain.nudges.sprints import Sprint
from domain.refusal import Refusal
from domain.time import MINUTE
from storage.nudges import sprints as stored


def check_free(call: Call, plan: sprinting.Plan) -> None:
    """Asked first, so that a refusal is not shown to the channel."""
    if sprints.running(call):
        raise Refusal(
            "You have a sprint running. Finish or drop it first; `/focus sprint` shows its buttons."
        )
    sprinting.check_lengths(plan)
    if plan.task:
        tasks.named(call, plan.task)


def host(call: Call, plan: sprinting.Plan) -> Message:
    check_free(call, plan)
    sprint, _ = sprinting.planned(call, plan)
    # Only a goal that was typed here is shown, and never a task.
    party = f"{call.user_id}-{sprint.end}-{sprint.rest // MINUTE}"
    _begin(call, replace(sprint, party=party, goal=plan.goal))
    return _invitation(call, party, plan.goal, sprint.end)


def join(call: Call, party: str) -> Message:
    own, goal = sprints.running(call), stored.goal_of(call.db, party)
    if goal is None:
        raise Refusal(sprints.OVER)
    _, end, rest = map(int, party.split("-"))
    if end - call.now < MINUTE:
        raise Refusal(sprints.OVER)
    if own is None or own.party != party:
        check_free(call, sprinting.Plan())
        _begin(call, Sprint(call.now, end, end + rest * MINUTE, goal=goal, party=party))
    return _invitation(call, party, goal, end)


def _begin(call: Call, sprint: Sprint) -> None:
    breaks.end_pause(call)
    sprints.begin(call, sprint)


def _invitation(call: Call, party: str, goal: str, end: int) -> Message:
    return messages.shared(goal, end, party, stored.in_party(call.db, party))
