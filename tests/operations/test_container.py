from dataclasses import replace
from pathlib import PurePosixPath

import pytest

from bot.core.config import load_settings
from bot.core.messages import from_json
from bot.setup import checks, container
from bot.setup.checks import Level

ID = "3f" * 32
BARE = f"""\
600 500 0:52 / / rw,relatime master:1 - overlay overlay rw,upperdir=/var/lib/docker/overlay2/{ID}/diff
601 600 0:55 / /proc rw,nosuid - proc proc rw
602 600 8:1 /var/lib/docker/containers/{ID}/hosts /etc/hosts rw,relatime - ext4 /dev/sda1 rw
"""


def mount(origin, point="/data", kind="ext4"):
    return f"610 600 8:1 {origin} {point} rw,relatime shared:7 - {kind} /dev/sda1 rw\n"


NAMED = mount("/var/lib/docker/volumes/daykeeper-data/_data")
ANONYMOUS = mount(f"/var/lib/docker/volumes/{ID}/_data")


@pytest.mark.parametrize(
    ("folder", "mounts", "location"),
    [
        ("/data", "", "on no volume"),
        ("/data", NAMED, None),
        ("/data/bot", NAMED, None),
        ("/database", NAMED, "on no volume"),
        ("/data", mount("/srv/backups", "/data/backups"), "on no volume"),
        ("/my data", mount("/home/ada/bot", r"/my\040data"), None),
        ("/data", mount("/"), None),
        ("/data", ANONYMOUS, "on an anonymous volume"),
        ("/data", mount(f"/containers/storage/volumes/{ID}/_data"), "on an anonymous volume"),
        ("/data", ANONYMOUS + NAMED, None),
        ("/data", mount("/", kind="tmpfs"), "in memory"),
        ("/data", mount("/kubelet/pods/1/volumes/kubernetes.io~empty-dir/d"), "on an emptyDir volume"),
        ("/data", NAMED + "not a mount\n", None),
    ],
)
def test_a_folder_is_ephemeral_unless_a_lasting_mount_holds_it(folder, mounts, location):
    assert container.ephemeral_location_in(PurePosixPath(folder), BARE + mounts) == location


@pytest.fixture
def without_a_volume(tmp_path, monkeypatch):
    (table := tmp_path / "mountinfo").write_text(BARE)
    (mark := tmp_path / ".dockerenv").touch()
    monkeypatch.setattr(container, "MOUNT_TABLE", table)
    monkeypatch.setattr(container, "MARKS", [mark])
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    return mark


def test_only_a_real_bot_in_a_container_is_warned_unless_the_setting_decides(without_a_volume, tmp_path):
    def warned(**given):
        return bool(
            container.ephemeral_location(
                load_settings({"DAYKEEPER_DATA_DIR": "/data"} | given, tmp_path / "none")
            )
        )

    assert warned()
    assert not warned(DAYKEEPER_IN_CONTAINER="0")
    assert not warned(DISCORD_API_URL="http://127.0.0.1:1")
    without_a_volume.unlink()
    assert not warned()
    assert warned(DAYKEEPER_IN_CONTAINER="1")


async def test_the_log_and_the_doctor_always_say_it_and_the_owner_hears_once(desk, without_a_volume, caplog):
    app = replace(desk.app, settings=desk.app.settings.model_copy(update={"in_container": True}))
    await container.warn_if_not_persistent(app)
    await container.warn_if_not_persistent(app)
    ((destination, body),) = await desk.rows("SELECT destination, body FROM outbox")
    assert (destination, "is on no volume" in from_json(body).text) == ("owner:0", True)
    assert [record.levelname for record in caplog.records if "will be lost" in record.message] == [
        "ERROR"
    ] * 2
    assert [finding.level async for finding in checks.volume(app.settings)] == [Level.FAILED]
