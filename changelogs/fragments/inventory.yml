---
breaking_changes:
  - >-
    openstack inventory - a filter that Nova would ignore is an error, as it selected every server. To upgrade, remove
    it, or put a condition under ``groups``.
  - >-
    openstack inventory - an empty ``only_clouds``, ``clouds_yaml_path`` or server filter is an error. To upgrade,
    remove the option.
  - >-
    openstack inventory - an entry of ``clouds.yaml`` that names no region stands for every region with Nova in the
    catalog. To read only one, give the entry a ``region_name``.
  - >-
    openstack inventory - a server with the name of a static host or of a group is listed by its id. To upgrade, list
    static sources first, and if a static entry held a server's variables, move them to ``host_vars``.
  - >-
    openstack inventory - metadata no longer puts a server in a group that has a host's name, holds static hosts, is
    made by the plugin, or starts with ``cluster_`` or ``pool_``. To upgrade, write a condition under ``groups`` for
    each group that a warning names.
minor_changes:
  - >-
    openstack inventory - ``hostname_template`` builds host names, and the warning about a name in use says what uses
    it.
bugfixes:
  - >-
    openstack inventory - entries without a project, as Kolla and DevStack write them, and regions without Nova are
    skipped.
  - >-
    openstack inventory - the cache is not used once a cloud's name leads to another URL, user or project.
  - >-
    openstack inventory, server_info - with ``all_projects``, the number of requests no longer grows with the number of
    projects.
