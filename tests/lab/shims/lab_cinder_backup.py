"""Lets cinder-backup run without devices. A backup holds no data, but keeps the volume's metadata as real ones do."""

import io
from pathlib import Path

from cinder.backup import driver, manager
from cinder.volume import volume_utils

_BACKUPS = Path("cinder_backups")  # in the lab's data folder, where every service runs

# The real one runs commands as root to describe the host's adapters.
volume_utils.brick_get_connector_properties = lambda *args, **kwargs: {}


class Manager(manager.BackupManager):
    def _attach_device(self, *args, **kwargs):
        return {"device": {"path": io.BytesIO()}}

    def _detach_device(self, *args, **kwargs):
        return None


class Driver(driver.BackupDriver):
    def check_for_setup_error(self):
        _BACKUPS.mkdir(exist_ok=True)

    def backup(self, backup, volume_file, backup_metadata=False):
        (_BACKUPS / backup.id).write_text(self.get_metadata(backup.volume_id))

    def restore(self, backup, volume_id, volume_file, volume_is_new):
        self.put_metadata(volume_id, (_BACKUPS / backup.id).read_text())

    def delete_backup(self, backup):
        (_BACKUPS / backup.id).unlink(missing_ok=True)
