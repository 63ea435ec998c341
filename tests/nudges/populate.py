from domain.nudges.arbiter import Arbiter
from domain.nudges.experience import Experience
from domain.nudges.model import Kind, Nudge, Outcome
from domain.nudges.sprints import Sprint, State
from domain.nudges.tasks import Task
from domain.time import MINUTE
from storage.nudges import arbiters, sent, sprints, tasks


async def populate(desk):
    def add(call):
        mine, then = (call.db, call.user_id), call.now - 5 * MINUTE
        tasks.save(*mine, Task(then, "Zqxtask"))
        sprints.save(*mine, Sprint(then, call.now, call.now, State.FINISHED, "Zqxgoal", then, MINUTE))
        sent.save(*mine, Nudge(then, Kind.DRIFT, "", 2, Outcome.HELPED))
        arbiters.save(*mine, Arbiter(experience=Experience().after(Kind.DRIFT, 12, True, call.now)))

    await desk.save(add)
