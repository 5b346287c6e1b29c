---
# Rows of `Difference`, which ../differences.py explains.
- modules: [volume]
  state: present
  given: [size, volume_type, metadata, description, is_bootable]
  harm: destructive
  text: Size (growing only), type, metadata, description and `is_bootable` change in place.
- modules: [volume]
  state: present
  given: [is_multiattach]
  text: "`is_multiattach` must agree with `volume_type`, which decides it."
- modules: [volume]
  listed: false
  text: Omitted `is_bootable` stays as it is. The metadata keys `readonly` and `attached_mode` are Cinder's and are refused.
- modules: [volume]
  state: present
  given: [image, snapshot, volume, availability_zone]
  text: Another `image`, `snapshot`, `volume` or zone is a difference that needs `allow_replace`.
- modules: [volume_snapshot]
  state: present
  given: [description]
  text: The description changes in place.
- modules: [volume_info, volume_snapshot_info]
  listed: false
  text: "`details` has no effect: results are always full."
