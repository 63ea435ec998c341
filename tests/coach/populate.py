from domain.coach import Arbiter, Experience, Nudge, NudgeKind, NudgeOutcome
from domain.sprints import Sprint, SprintState
from domain.tasks import Task
from domain.time import MINUTE
from storage import coach, sprints, tasks


async def populate(desk):
    def add(ctx):
        mine, then = (ctx.db, ctx.user_id), ctx.now - 5 * MINUTE
        tasks.save(*mine, Task(then, "Zqxtask"))
        sprints.save(*mine, Sprint(then, ctx.now, ctx.now, SprintState.FINISHED, "Zqxgoal", then, MINUTE))
        coach.save_nudge(*mine, Nudge(then, NudgeKind.DRIFT, "", 2, NudgeOutcome.HELPED))
        coach.save_arbiter(
            *mine, Arbiter(experience=Experience().with_result(NudgeKind.DRIFT, 12, True, ctx.now))
        )

    await desk.save(add)
