---
breaking_changes:
  - >-
    modules - ``""`` no longer clears an option, and is an error there. This concerns a router's ``network``, a floating
    IP's ``server`` and ``port``, ``floating_ip``, ``default_pool``, ``redirect_pool``, ``redirect_url``,
    ``redirect_prefix``, the TLS references, ``monitor_address``, ``domain_name``, ``dns_name``, ``dns_domain``,
    ``device_id``, ``device_owner``, ``kernel``, ``ramdisk``, ``email``, ``default_project`` and an aggregate's
    ``availability_zone``. To upgrade, write ``false`` for none.
  - >-
    modules - ``""`` for an optional or unchangeable reference, such as a volume's ``image`` or a server's ``key_name``,
    is the same as omitting the option, so a replacement keeps the old value. To rebuild a resource without that value,
    delete it first.
  - >-
    modules - null and ``""`` are errors where they would widen access or choose a scope or target, such as a rule's
    remote, ports and ``protocol``, ``allowed_cidrs``, ``security_groups``, ``project``, ``domain``, a server's
    ``network``, ``public_key`` and the filters of ``_info`` modules. To upgrade, omit the option, or write
    ``default(omit, true)`` after a variable that may be empty.
  - >-
    modules - an empty or null ``cloud``, ``region_name``, ``auth``, ``nutanix_host`` or ``credentials_file`` is an
    error, as is an empty URL, user, secret, project or domain inside ``auth`` or ``cloud``. It used to select the
    environment's cloud or the default project. To upgrade, write ``default(omit, true)`` after a variable that may be
    empty.
  - >-
    modules - a name, reference, tag, key or password that YAML reads as a float or a boolean, such as ``1.10`` or
    ``no``, is an error. To upgrade, quote the name that the resource really has, which is ``"1.1"`` or ``"False"`` for
    these.
  - >-
    modules - a task without a region is refused if the catalog lists its service in several, as it could mix services
    of different regions. To upgrade, set ``region_name`` in the task or in ``clouds.yaml``.
  - >-
    modules - Neutron's resources are refused with a system-scoped or domain-scoped token, to which they looked absent.
    To upgrade, log in to a project, and name another with ``project``.
  - >-
    topology - ``""`` for a list or a mapping is an error, as is null for an entry's ``state`` or another setting that
    has a default. To upgrade, write ``[]`` or ``{}`` to clear the option, or omit it.
  - >-
    topology - a ``keypair`` entry that would generate a key is refused without ``private_key_file``. To upgrade, add
    that option or give a public key. Keypairs that exist need no change.
  - >-
    server_metadata - a null value is an error unless ``state`` is ``absent``. To upgrade, write ``""`` for an empty
    value.
  - >-
    clouds.yaml, secure.yaml - a duplicate key, or an unquoted value that starts with ``&``, is an error. To upgrade,
    keep the later key, which is the one that counted, and quote the value.
  - >-
    clouds.yaml - an empty project, there or in ``OS_PROJECT_NAME``, is an error, as is an empty ``host`` in a Nutanix
    credentials file. To upgrade, fill it in or remove it.
  - >-
    playbooks - an empty ``cloud``, ``topology_region`` or ``topology_name`` is an error. To upgrade, leave the variable
    undefined.
  - >-
    playbooks - an unknown variable with the playbook's prefix, such as ``topology_purne``, is an error. To upgrade,
    correct it, or rename your own variables that start with ``topology_``, ``audit_``, ``export_``, ``migrate_``,
    ``nova_hosts_`` or ``nova_ha_``.
  - >-
    playbooks - ``-e region_name`` and ``-e region``, which were ignored, are errors unless another variable uses them.
    To upgrade, set ``topology_region``.
  - >-
    playbooks - a duplicate key in a topology file, or in another file of the playbook's variables, is an error. To
    upgrade, remove the earlier key or add the missing dash, and then run with ``--check``.
  - >-
    playbooks - a name that YAML reads as a boolean or as another number is an error. To upgrade, quote the name that
    the stack really has, which is ``"1.1"`` for ``1.10``, ``"False"`` for ``no`` and ``"8"`` for ``010``.
  - >-
    lb_rolling_update - an empty ``lb_rolling_update_cloud`` or ``lb_rolling_update_load_balancer`` is an error, and is
    no longer the default. To upgrade, leave the variable undefined.
  - >-
    security_group, security_group_rule, lb_listener, port, router, server, subnet - a network with host bits and a
    prefix length below 8, or below 16 in IPv6, is refused. ``192.0.2.7/2`` used to let in a quarter of all addresses.
    Correct the length, or write the network that the error names. Longer prefixes may still have host bits.
minor_changes:
  - >-
    clouds.yaml - with ``has_load_balancer: false``, or the like for another service, that service gets no requests.
  - >-
    keypair - ``private_key_file`` keeps a generated key. The file is written with mode 0600 before the keypair is
    created.
security_fixes:
  - >-
    image - ``uri`` may hold a password or a signature, so it is hidden in results, diffs, errors and drift reports.
  - >-
    modules - a typo such as ``{password:X}`` is no longer repeated as an unknown option.
  - >-
    topology - a generated private key is no longer part of the result.
bugfixes:
  - >-
    modules - secrets are masked only in messages, warnings and tracebacks. A name that contains the password is no
    longer changed in results and exports.
  - >-
    modules - catalogs that list Keystone at ``/v2.0`` or Nova at ``/v2/PROJECT`` work.
  - >-
    modules - a service that the catalog lists under several types, but not in the chosen region, counts as missing and
    causes no crash.
  - >-
    modules - a run logs in once with federated credentials too, does not retry refused ones, and names the identity
    provider that refused them.
  - >-
    modules - one user's system-scoped and unscoped logins no longer share a token.
  - >-
    modules - a vendor profile is fetched once a run and with retries, and a failure names its cause.
  - >-
    modules - a wait that times out during a slow response says what it waited for.
  - >-
    modules - after a 401, a task waits a second before it logs in again, as Keystone also refuses a token from the
    second in which a password was set.
