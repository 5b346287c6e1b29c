---
# Rows of `Difference`, which ../differences.py explains.
- modules: [object_container]
  listed: false
  text: An empty `read_ACL` or `write_ACL` is refused, as an unset variable gives that too. `false` removes an ACL.
- modules: [object_container]
  state: present
  given: [metadata]
  omitted: [delete_metadata_keys]
  harm: destructive
  text: "`metadata` is exact. Add `delete_metadata_keys: []` to leave the other keys."
- modules: [object_container]
  state: present
  given: [metadata]
  text: "`_` in a key means `-`. System metadata, such as `sync_to` or `versions_location`, is refused."
- modules: [object_container]
  state: absent
  equal: {delete_with_all_objects: true}
  text: Objects that arrive during the run stay, and the task fails. A container that keeps versions must be empty.
- modules: [object_container, object_containers_info]
  registered: true
  text: "`meta_temp_url_key`, `meta_temp_url_key_2` and `sync_key` read `(secret)` where they are set."
- modules: [object]
  state: present
  given: [data, filename]
  harm: destructive
  text: Other content overwrites the object, which keeps its metadata. Content above 512 MiB goes up in segments.
- modules: [object]
  state: present
  omitted: [data, filename]
  text: Without `data` and `filename`, a missing object is created empty.
