---
major_changes:
  - A run writes only what its plan holds. Each change lists its ``side_effects``, ``losses`` and ``blockers``, and a
    resource that gains an owner, a child or a list item after it was planned is left alone.
  - A replacement keeps all that its task omits, its children included. The new resource, or a trial copy, is built
    before the old one is deleted wherever that is possible.
  - New options ``protect``, ``ignore_changes`` and ``follow_image`` on tasks and entries, ``adopt`` on entries, and
    ``allow_data_loss`` on topologies.
  - Runs that share no lock file take a lease in the cloud, as tags on the project's ``default`` security group.
breaking_changes:
  - topology - pruning or replacing a volume, snapshot or image is refused, as is destroying one that the topology did not
    make. Give its entry ``state=absent``, ``allow_replace=true`` or ``adopt=true``, or set ``allow_data_loss``.
  - topology - destroy deletes a keypair, server group, rule, interface, flavor, user, project or role only if the topology
    made it, and prune now deletes those that it made and no longer lists. A stack of 0.1.0 counts as the maker of the rules
    in its groups, and its destroy still deletes the keypairs and server groups that it lists, unless another's server in
    the project uses them. Give the other entries, and any that prune should take later, ``adopt=true`` for one deploy.
  - topology - destroy leaves a resource that is listed with ``marked_by``, and its owner's prune or destroy hands it over.
    To delete it from the listing topology, give the entry ``state=absent``.
  - topology - the first deploy of a stack of 0.1.0 reports ``changed``, as it adds marks. Deploy once before relying on
    renamed resources being found.
  - Check mode no longer fails where a port, address or volume is in use, or the cloud lacks an extension. It returns and
    warns of ``blockers``, as it now does for a forbidden replacement. Test ``result.blockers`` to stop on them.
    ``deploy --check`` and ``destroy --check`` fail on any blocker, after showing the diff.
  - server - changed ``userdata`` is a difference that needs ``allow_replace``, for servers built from now on. For the former
    behaviour set ``ignore_changes=[userdata]``.
  - server, volume, machine_pool, cluster_pool - a newer image under the declared name is no difference. Set
    ``follow_image=true`` to replace or roll on it.
  - server - deleting or replacing one is refused if Nova would delete a volume with it that is not its boot volume, or that
    a topology lists. Detach the volume first, or set ``terminate_volume=false``.
  - A lone task no longer deletes a resource whose children belong to another topology, or a topology's router that serves
    a foreign subnet. Remove or detach those first.
  - A replacement no longer resets the options that its task omits. Give an option its default value to reset it.
bugfixes:
  - server - ``terminate_volume=false`` keeps the boot volume on deleting and replacing.
  - topology - a resource that was renamed by hand gets its name back, instead of an empty namesake.
  - A value that the cloud overrides on creation no longer fails, or replaces the resource on, every later run.
