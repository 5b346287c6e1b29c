---
# Rows of `Difference`, which ../differences.py explains.
- modules: [volume_type]
  state: present
  omitted: [extra_specs]
  harm: silent
  text: "Omitted `extra_specs` stay. `extra_specs: {}` removes them."
- modules: [volume_type, volume_type_encryption]
  listed: false
  text: Only what creating needs is required. The result is returned when nothing changes, too.
- modules: [volume_type_info]
  listed: false
  text: Without `name` it lists every type as `volume_types`. What Cinder refuses to show is left out, with a warning.
- modules: [volume_backup]
  state: present
  given: [description, metadata]
  harm: destructive
  text: The description and the exact metadata change in place.
- modules: [volume_backup]
  harm: silent
  given: [volume]
  text: >-
    A backup of another `volume` is not the one that is meant, even if it has the name. Another `snapshot` or
    `is_incremental` fails.
- modules: [volume_image_metadata]
  listed: false
  text: "Values are compared as text. Empty `image_metadata` is an error, and `state: absent` removes the keys."
- modules: [volume_manage]
  state: present
  text: >-
    It waits for the volume. A disk that is missing, unsafe to take over or a volume under another name is an error, and
    so is a `name` that another volume has.
- modules: [volume_manage]
  state: absent
  listed: false
  text: "`name` may be a name too."
- modules: [volume_retype]
  text: A change that Cinder accepts and then gives up fails.
- modules: [volume_service_info]
  given: [host]
  text: "`host` without `@BACKEND` also finds the host's back ends."
- modules: [compute_service]
  omitted: [status]
  harm: silent
  text: "Omitted `status` stays, with a warning. Add `status: enabled` to keep enabling the service."
- modules: [compute_service]
  text: A service that does not exist is an error. Another `disabled_reason` is a change.
- modules: [compute_service, compute_service_info]
  listed: false
  missing_returns: [compute_services.update_at]
  text: openstack.cloud documents it, but returns `updated_at`, as we do.
- modules: [volume_service_info]
  listed: false
  missing_returns: [volume_services.update_at]
  text: openstack.cloud documents it, but returns `updated_at`, as we do.
