import pytest

from tests.controller import guests as real_guests


@pytest.fixture(scope="module")
def guest(cloud, guests):
    made = real_guests.boot(cloud, "mover")
    yield made
    made.delete()


def test_a_live_migration_keeps_the_guest_running_and_its_config_drive_whole(cloud, guest):
    source, boot = guest.hypervisor, guest.await_answer()
    read_drive = f"sha256sum /var/lib/nova/instances/{guest.id}/disk.config"
    drive = cloud.shell(source, read_drive)
    guest.act("os-migrateLive", {"host": None, "block_migration": "auto"}, "ACTIVE")
    assert guest.hypervisor != source
    assert guest.await_answer() == boot
    assert cloud.shell(guest.hypervisor, read_drive) == drive


def test_a_cold_migration_starts_the_guest_on_the_other_hypervisor(guest):
    source, boot = guest.hypervisor, guest.await_answer()
    guest.act("migrate", {}, "VERIFY_RESIZE")
    guest.act("confirmResize", None, "ACTIVE")
    assert guest.hypervisor != source
    assert guest.await_answer() != boot


def test_a_resize_gives_the_guest_its_new_flavor(cloud, guest):
    guest.act("resize", {"flavorRef": real_guests.flavor(cloud, "small", 192)}, "VERIFY_RESIZE")
    guest.act("confirmResize", None, "ACTIVE")
    assert "196608 KiB" in cloud.shell(guest.hypervisor, f"virsh dominfo {guest.id}")
    assert guest.await_answer()
