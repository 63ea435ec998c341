import pytest

from bot.tasks import task_list
from domain.members import NEVER
from domain.refusal import Refusal
from domain.time import DAY, MINUTE
from tests.support.spans import WORK, at


async def test_tasks_are_ticked_unticked_and_capped(desk):
    for number in range(20):
        listed = await desk.do(task_list.add, f"task {number} " + "*" * 90)
    assert (len(listed.rows), len(listed.body) < 4_096) == (5, True)
    with pytest.raises(Refusal, match=r'limit.*"one more"'):
        await desk.do(task_list.add, "one more")
    with pytest.raises(Refusal, match="Several"):
        await desk.do(task_list.finish, "task")
    ticked = await desk.do(task_list.tick, at("10:00"))
    assert "Undo" in [button.label for row in ticked.rows for button in row]
    assert len(await desk.ask(task_list.open_texts)) == 19
    await desk.do(task_list.untick, at("10:00"))
    assert len(await desk.ask(task_list.open_texts)) == 20


@pytest.mark.parametrize("apps", [(), (WORK,)])
async def test_a_day_with_a_finished_task_gets_one_summary_with_or_without_activity(desk, apps):
    await desk.change(quiet_hours=NEVER)
    await desk.do(task_list.add, "Laundry")
    await desk.do(task_list.finish, "laundry")
    await desk.live(*apps)
    await desk.wait(2 * DAY)
    (field,) = [field for message in desk.messages() for field in message.fields]
    assert "Laundry" in field.value


async def test_only_the_newest_finished_tasks_are_kept(desk, monkeypatch):
    monkeypatch.setattr("storage.tasks.MAX_FINISHED_KEPT", 2)
    for number in range(20):
        await desk.save(task_list.add, f"task {number}")
        await desk.wait(MINUTE)
        await desk.save(task_list.finish, "1")
    assert await desk.rows("SELECT text FROM tasks ORDER BY added_at") == [("task 18",), ("task 19",)]
