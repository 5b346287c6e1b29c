---
major_changes:
  - >-
    modules - a run writes only what it planned. Each change lists its ``side_effects``, ``losses`` and ``blockers``,
    and a resource that gains an owner, a child or a list item after it was planned is left alone.
  - >-
    modules - a replacement keeps every option that its task omits, and its children. The new resource, or a trial copy,
    is built before the old one is deleted wherever that is possible.
  - >-
    modules - new options ``protect``, ``ignore_changes`` and ``follow_image`` on tasks and entries, ``adopt`` on
    entries, and ``allow_data_loss`` on topologies.
  - >-
    modules - runs on different machines take turns through leases, which are tags on the project's ``default`` security
    group or, on Nutanix, values of the category ``plumbline.notice``.
  - >-
    audit - also checks the options that a topology file omits and what is attached to its resources, and reports
    differences as ``undeclared``. ``topology_exact`` repairs them, and ``audit_ignore`` names exceptions.
  - >-
    plan - a new playbook that prints a plan for review and saves it in ``plan_file``. Given that file, ``deploy`` and
    ``destroy`` make no other changes.
breaking_changes:
  - >-
    topology - pruning or replacing a volume, snapshot or image is refused, and so is destroying one that the topology
    did not make. To upgrade, give its entry ``state: absent``, ``allow_replace: true`` or ``adopt: true``, or set
    ``allow_data_loss``.
  - >-
    topology - destroy deletes a keypair, server group, rule, interface, flavor, user, project or role only if the
    topology made it, and prune now deletes those that it made and no longer lists. A stack from 0.1.0 owns the rules in
    its groups, and its destroy still deletes the keypairs and server groups that it lists, unless another server in the
    project uses them. To upgrade, deploy once with ``adopt: true`` on the other entries, and on any that you may want
    to prune later.
  - >-
    topology - destroy leaves a resource that is listed with ``marked_by``, and its owner's prune or destroy hands it
    over instead of deleting it. To delete it, give the entry ``state: absent``.
  - >-
    topology - the first deploy of a stack from 0.1.0 reports ``changed``, as it adds marks. To upgrade, deploy once.
    Until then, a resource that was renamed by hand is not found.
  - >-
    modules - check mode no longer fails if a port, address or volume is in use, or the cloud lacks an extension. It
    returns ``blockers`` and warns, as it also does for a replacement that is not allowed. To stop on them, assert in a
    later task that ``result.blockers`` is empty. ``deploy --check`` and ``destroy --check`` fail on any blocker, after
    showing the diff.
  - >-
    modules - a task no longer deletes a resource whose children belong to another topology, or a topology's router that
    serves someone else's subnet. Remove or detach those first.
  - >-
    modules - a replacement no longer resets the options that its task omits. To reset an option, give it its default
    value.
  - >-
    deploy, destroy - a failure is printed as lines of text, and the registered ``topology_result`` of a failed run
    holds only the first line. For the whole result, call the module ``topology`` in a task of your own.
  - >-
    audit - undeclared drift makes the status ``drifted`` and fails the run. For the former verdict, set
    ``audit_undeclared_is_drift=false``.
  - >-
    audit, export - volume backups, DNS, object storage, secrets, shares, Heat stacks, Magnum clusters and the new
    Neutron kinds are now listed as unmanaged and exported. If you set ``audit_unmanaged_is_drift``, declare those
    resources or name them in ``audit_ignore``.
  - >-
    audit, merge_audits, drift_report - each finding is printed in a line or two, instead of as a JSON diff. If a script
    read that diff, have it read ``drift.json``.
  - >-
    merge_audits - a slice that is more than six hours old is an error. Raise ``audit_max_age`` if a run takes longer.
  - >-
    export - an existing file is replaced only if it is an unedited export, and a file from 0.1.0 is not recognised as
    one. To upgrade, run it once with ``-e export_overwrite=true``.
  - >-
    AWX - a job slice no longer publishes ``topology`` or ``drift``, which held only the slice that ended last. To
    upgrade, take ``drift`` from ``merge_audits``, and add up ``topology_slice_*`` for ``topology``.
  - >-
    modules - a plan that exceeds a quota of Nova, Neutron, Cinder, Octavia or Manila is refused before its first write,
    where it used to fail midway. The error gives the need, the usage and the limit. Free some of the quota or have it
    raised, or build a part with ``topology_only``.
  - >-
    web_stack - a run that would prune a volume is refused. To lower ``web_stack_servers``, or to set
    ``web_stack_volume_size`` to 0, also set ``web_stack_allow_data_loss`` to ``true``.
minor_changes:
  - >-
    modules - the new option ``renamed_from`` renames a resource in place.
  - >-
    topology - the lookup ``plumbline.cloud.ref`` puts an attribute of one entry into another.
  - >-
    topology - ``only``, or the variable ``topology_only``, changes just some entries.
  - >-
    topology - an audit lists as ``unchecked`` the user data of a server that was rebuilt, and a topology whose login
    cannot keep track of the kinds that carry no marks.
  - >-
    topology - large topologies take less CPU time. Time and memory grow linearly with the number of entries, also where
    thousands share one group, pool or network.
  - >-
    topology - ``return_resources: false`` leaves ``resources`` and ``outputs`` empty, which saves seconds on thousands
    of entries. The ``audit`` playbook sets it.
  - >-
    topology, topology_info - the resources inside a Heat stack are no longer reported as unmanaged or exported.
  - >-
    deploy - prints the stack's public addresses, and publishes ids and addresses as ``topology_outputs``.
  - >-
    export - keeps machine pools, the settings of a server's own ports, boot volumes and ``protect``, and names what it
    omits. With ``export_adopt``, the file takes over the resources that no topology owns.
  - >-
    drift reports - have ``undeclared`` findings in JSON, JUnit, HTML, the published counts and merged fleet reports.
    They list first what exposes or endangers the stack.
  - >-
    drift_report - new options ``undeclared_is_drift``, ``console``, ``publish``, ``registered`` and ``max_age``.
  - >-
    AWX - the example's repair makes only the changes that the approved audit showed, and the deploy's survey offers to
    repair undeclared drift. To get these, run ``examples/awx/configure.yml`` again.
  - >-
    verify - a new playbook that prints what an OpenStack cloud offers and which options it would refuse. With
    ``verify_write`` it builds, changes, audits and removes a small stack.
  - >-
    nutanix_verify - takes the variables of ``verify``, writes the same report, and tries other formats of user data.
    Its former variables still work.
  - >-
    migrate - the report is grouped by reason, ranked by harm, and also written to a file, which ``migrate_report_file``
    chooses. It lists every remaining mention of openstack.cloud, and results that are read under the keys of its
    release 1.x.
  - >-
    migrate - the tasks of the modules that are new in this release move too, so run it again on a migrated tree. A task
    with an unsupported option moves, with a warning, if that option's template can give ``omit``.
  - >-
    migrate - a large tree takes seconds, as files that cannot matter are not parsed.
bugfixes:
  - >-
    modules - with ``until`` or ``retries``, a second attempt no longer fails on an unknown option when the task runs on
    another host, with ``become`` or with another interpreter.
  - >-
    topology - an audit notices that a resource has lost its marks, however many entries the topology has.
  - >-
    topology - a port with a given address is created before the servers, routers, load balancers and other ports that
    Neutron could give that address by chance.
  - >-
    modules - a value that the cloud overrides on creation no longer fails every later run, or replaces the resource
    each time.
  - >-
    topology - a resource that was renamed by hand gets its name back. It used to be created again, empty.
  - >-
    topology - ``prune`` removes the old rule after an entry's source was narrowed.
  - >-
    topology - one run can detach a floating IP and remove the gateway of the router that served it.
  - >-
    topology - one run can move a volume from one server's ``volumes`` to another's, or replace a volume that a server
    lists.
  - >-
    topology - a volume that was restored or cloned from a topology's volume no longer counts as that topology's, so
    prune and destroy leave it. If it has taken the original's place, give its entry ``adopt: true``.
  - >-
    topology - a service that refuses a listing, as Octavia's older policy does for a plain member, no longer stops a
    prune, destroy, audit or export that does not need it.
  - >-
    audit - an entry that cannot be planned is a finding, and no longer hides the other findings.
  - >-
    export - keeps the tags of pool members and layer 7 rules, and no longer makes a network external for every project
    when it is so only for some.
  - >-
    export - omits the ``dns_name`` that Nova gave to a server's port, which kept a renamed server from being built.
  - >-
    playbooks - a topology whose YAML aliases expand to more than 1,000,000 values is refused before Ansible expands
    them.
  - >-
    drift callback - a resource that differs in two clouds, regions or projects is listed for each, with its ``target``.
  - >-
    drift callback - a command that stops between two playbooks no longer leaves the first one's report as the verdict.
  - >-
    migrate - ``module_defaults`` in hidden files and in files without an extension follow their tasks, and the report
    names the files whose tasks have no visible cloud.
  - >-
    migrate - the requirements of a tree in which nothing moves are left alone.
  - >-
    migrate - for ``os_server_facts`` and the like, the report names the ``_info`` module to register.
  - >-
    topology - what an entry with ``project`` has made is audited, pruned and destroyed after the entry is dropped.
    Deploy an existing stack once before you drop such an entry.
