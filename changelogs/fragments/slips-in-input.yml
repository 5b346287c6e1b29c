---
breaking_changes:
  - >-
    clouds.yaml, secure.yaml - a key that a mapping gives twice, or an unquoted value that starts with ``&``, is an
    error. To upgrade, keep the later key, which is the one that counted, and quote the value.
  - >-
    modules - an empty or null ``cloud``, ``region_name``, ``auth``, ``nutanix_host`` or ``credentials_file`` is an error,
    as is an empty URL, user, secret, project or domain inside ``auth`` or ``cloud``. It used to select the environment's
    cloud or the default project. To upgrade, write ``default(omit, true)`` after a variable that may be empty.
  - >-
    clouds.yaml - an empty project, there or in ``OS_PROJECT_NAME``, is an error, as is an empty ``host`` in a Nutanix
    credentials file. To upgrade, fill it in or remove it.
  - >-
    playbooks - an empty ``cloud``, ``topology_region`` or ``topology_name`` is an error. To upgrade, leave the variable
    undefined.
  - lb_rolling_update - an empty ``lb_rolling_update_cloud`` is an error. To upgrade, leave it undefined.
  - >-
    playbooks - an unknown variable with the playbook's prefix, such as ``topology_purne``, is an error. To upgrade,
    correct it, or rename your own variables that start with ``topology_``, ``audit_``, ``export_``, ``migrate_``,
    ``nova_hosts_`` or ``nova_ha_``.
  - >-
    playbooks - a key that a mapping gives twice in a topology file, or in another file of the playbook's variables, is
    an error. To upgrade, remove the earlier key or add the missing dash, and then run with ``--check``.
  - >-
    playbooks - a name that YAML reads as a boolean or as another number is an error. To upgrade, quote the name that
    the stack really has, which is ``"1.1"`` for ``1.10``, ``"False"`` for ``no`` and ``"8"`` for ``010``.
  - >-
    export - it replaces only an export that nobody has edited. An earlier release's export has no digest to show that,
    so to upgrade, run once with ``-e export_overwrite=true``.
  - >-
    nova_controller_hosts - ``topology_region`` and ``topology_project`` apply, where they were ignored. To upgrade, unset
    them if your hosts were built in the cloud's own region and project.
  - >-
    openstack inventory - a server with the name of a static host or of a group goes by its id. To upgrade, move the
    variables of a static entry that stood for a server to ``host_vars``, and list static sources first.
  - >-
    openstack inventory - metadata no longer puts a server in a group that has a host's name, holds static hosts, is made
    by the plugin, or starts with ``cluster_`` or ``pool_``. To upgrade, write a condition under ``groups`` for each group
    that a warning names.
  - >-
    openstack inventory - an empty ``only_clouds``, ``clouds_yaml_path`` or server filter is an error. To upgrade, remove
    the option.
bugfixes:
  - openstack inventory - the cache is not used once a cloud's name leads to another URL, user or project.
  - >-
    migrate - ``module_defaults`` in hidden files and in files without an extension follow their tasks, and the report
    names the files whose tasks move with no cloud in sight.
