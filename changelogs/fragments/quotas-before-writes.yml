---
minor_changes:
  - >-
    A plan that cannot fit the quotas of Nova, Neutron, Cinder or Octavia is refused before its first write, with what it
    needs, what is used and the limit. Check mode returns this among ``blockers``.
bugfixes:
  - A quota that cannot be read no longer stops the replacement of a server or a volume.
