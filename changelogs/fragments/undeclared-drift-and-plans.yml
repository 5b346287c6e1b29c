---
major_changes:
  - An audit compares the options that a topology's file omits, and what hangs on its resources, and reports differences as
    ``undeclared``. ``topology_exact`` repairs them, and ``audit_ignore`` names what is to be left alone.
  - The playbook ``plan`` prints a plan for review and saves it in ``plan_file``. ``deploy`` and ``destroy`` with that file
    make no change that it does not hold.
minor_changes:
  - The lookup ``plumbline.cloud.ref`` puts an attribute of one entry of a topology into another.
  - New option ``renamed_from`` renames a resource in place, and ``topology_only`` changes just some entries.
  - deploy - prints the stack's public addresses, and publishes ids and addresses as ``topology_outputs``.
  - export - keeps machine pools, the settings of a server's own ports, boot volumes and ``protect``, and names what it leaves
    out. ``export_adopt`` makes the file take over what no topology owns.
  - The AWX example's repair does only what the approved audit showed.
breaking_changes:
  - deploy, destroy - a failure is printed as lines of text, and the registered ``topology_result`` of a failed run holds only
    its first line. For the whole result, call the module ``topology`` in a task of your own.
bugfixes:
  - audit - a rule that is added to the ``default`` security group is drift for the servers and ports that get that group by
    naming none. So are a forwarded port, another key after a rebuild, and a lost or moved sole interface.
  - export - keeps the tags of pool members and L7 rules.
  - topology - one run can detach a floating IP and remove the gateway of the router that served it.
  - audit - an entry that cannot be planned is a finding, and no longer hides the findings of the others.
  - topology - ``prune`` removes the wider rule after an entry's source was narrowed.
  - topology - a service that refuses to be listed, as Octavia's older policy does for a plain member, no longer stops a
    prune, destroy, audit or export that does not need it.
  - floating_ip - one that leads to a port with several IPv4 addresses can be marked and renamed.
