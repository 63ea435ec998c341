"""How an import ends when one of its steps fails."""

from bot.core import temp_files
from bot.transfer import staging
from bot.transfer.importer import Importer
from tests.memory.test_use_cases import cap_at


async def test_a_step_that_refuses_ends_the_import_with_its_own_reason(exported, elsewhere, caplog):
    app, user_id = elsewhere.app, elsewhere.user_id
    cap_at(elsewhere, 0)
    member = await elsewhere.ask(staging.get_import_target)
    request = staging.ImportRequest(exported, exported.name, user_id, member, elsewhere.now, 2**30)
    staging.stage_import(request, temp_files.staged_path(app.db.folder, user_id, "test"))
    await Importer(app).apply_all()
    ((error,),) = await elsewhere.rows("SELECT error FROM imports")
    assert "0 memories" in error
    assert (temp_files.staged(app.db.folder), "An import failed" in caplog.text) == ([], False)
