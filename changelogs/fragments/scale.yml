---
minor_changes:
  - >-
    Large topologies take less CPU time, and a run that waits for a few of thousands of resources no longer lists them all.
  - >-
    security_group_rule - deleting a rule no longer reads all rules of its group again.
bugfixes:
  - >-
    security_group_rule - where Neutron holds one rule in two spellings, pruning one of them no longer deletes the other.
    ``state: absent`` still deletes both.
