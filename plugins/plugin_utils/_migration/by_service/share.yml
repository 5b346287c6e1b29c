---
# Rows of `Difference`, which ../differences.py explains.
- modules: [share_type]
  state: present
  harm: silent
  text: >-
    An existing type keeps `is_public`, `driver_handles_share_servers` and `extra_specs` where the task leaves them out.
- modules: [share_type, share_type_info]
  listed: false
  text: An admin finds a private type by its name too.
