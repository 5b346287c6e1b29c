---
minor_changes:
  - >-
    Add ``volume_type``, ``volume_type_info``, ``volume_type_access``, ``volume_type_encryption``, ``volume_backup``, ``volume_backup_info``,
    ``volume_image_metadata``, ``volume_manage``, ``volume_retype`` and ``volume_service_info``.
  - Add ``compute_service``, ``compute_service_info``, ``hypervisor_info`` and ``trait``.
  - Add ``image_member``, which shares an image and accepts one. A replaced image is offered to the same projects.
  - image - ``rotate`` uploads a new image under the name, and keeps the old one under a dated name.
  - volume - ``backup`` restores a backup into a new volume.
  - volume - the metadata key ``src_backup_id``, which Cinder sets when it restores, is no longer compared, written or removed.
  - Audits, exports and the check before a project's deletion include volume backups.
bugfixes:
  - >-
    A volume that was restored from the backup of a topology's volume no longer counts as that topology's, so a destroy leaves it. Give its entry
    ``adopt: true`` where it has taken the original's place.
