---
# Rows of `Difference`, which ../differences.py explains.
- modules: [image]
  state: present
  given: [filename]
  text: A file with other content is a difference that needs `allow_replace`.
- modules: [image]
  state: present
  omitted: [visibility, is_public]
  harm: silent
  text: Omitted `visibility` stays, and a new image gets the cloud's default.
- modules: [image]
  state: present
  given: [tags]
  harm: destructive
  text: Given `tags` are exact.
- modules: [image]
  given: [checksum]
  text: "`checksum` also has to be the MD5, SHA-256 or SHA-512 of the data that is uploaded."
- modules: [image]
  state: present
  given: [volume]
  text: >-
    With `volume`, the task always waits for the copy. An image that was copied here from another volume is a difference
    that needs `allow_replace`, and one that openstack.cloud made is kept, with a warning. `checksum` is refused beside it.
- modules: [image]
  given: [import_method]
  equal: {import_method: glance-download}
  stays: true
  text: >-
    `import_method: glance-download` is refused. It cannot import in openstack.cloud either: Glance needs the source's
    region and id, and no option gives them.
- modules: [image]
  listed: false
  text: >-
    Only the project's own images are changed. Attributes such as `os_hidden` are refused in `properties`: use their
    options (`is_hidden`).
- modules: [image]
  listed: false
  missing_returns: [image.filters]
  text: openstack.cloud documents it, but openstacksdk has no such attribute.
- modules: [image_info]
  listed: false
  missing_returns: [images.filters]
  text: openstack.cloud documents it, but openstacksdk has no such attribute.
- modules: [image_info]
  omitted: [name]
  harm: silent
  text: >-
    An admin gets what the project may use, unless `filters` gives an `owner` or `name` matches none of those. Images
    that other projects share need a `name` or a `visibility` filter.
