---
bugfixes:
  - >-
    topology - prune and destroy no longer delete a copy of a volume that inherited its marks, such as one that another
    tool restored before Ussuri. The next deploy adds the mark ``plumbline.seal`` to each listed volume and snapshot.
  - >-
    topology - what an entry with ``project`` has made is audited, pruned and destroyed after the entry is dropped.
    Deploy an existing stack once before you drop such an entry.
