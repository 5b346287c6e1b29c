---
ancestor: null
releases:
  0.1.0:
    changes:
      known_issues:
        - A change to a server's user data is not detected, as it cannot be read back.
          Audits list it as unchecked.
        - Runs on different machines can race to create the same resource.
        - The Nutanix modules are not yet verified on a real Prism Central.
      major_changes:
        - An execution environment, credential types, job templates and a nightly
          audit workflow for AWX.
        - An inventory plugin for servers, and the roles ``web_stack`` and ``lb_rolling_update``.
        - Drift reports as HTML, JUnit and JSON, from the ``audit`` playbook, the
          ``drift`` callback and ``drift_report``.
        - Fleets - the playbooks take one inventory host for each cloud, region or
          project, and ``merge_audits`` joins the reports of job slices.
        - Modules for compute, networking, storage, images, load balancing and identity,
          with the names and options of openstack.cloud. Check mode is the real plan
          on each, and an option that is left out is left alone.
        - Modules for machine pools, hibernating clusters, and pools of spare clusters
          that can be claimed, on OpenStack and on Nutanix.
        - The playbook ``migrate`` rewrites a playbook tree from openstack.cloud.
        - The playbook ``nova_controller_ha`` and its roles install a highly available
          Nova control plane.
        - topology - builds a whole stack concurrently from one list, without a state
          file. The playbooks ``deploy``, ``audit``, ``destroy`` and ``export`` run
          it from a file.
      release_summary: The first release. It makes an OpenStack cloud match a playbook,
        and reports exactly what differs. It needs ansible-core 2.16, Python 3.10
        and openstacksdk 4.0, or newer ones.
    modules:
      - description: List the availability zones for servers
        name: availability_zone_info
        namespace: ''
      - description: Manage a service in the catalog
        name: catalog_service
        namespace: ''
      - description: List the services in the catalog
        name: catalog_service_info
        namespace: ''
      - description: Wake, hibernate or remove a cluster
        name: cluster
        namespace: ''
      - description: Claim a cluster from a pool
        name: cluster_claim
        namespace: ''
      - description: List claims on clusters
        name: cluster_claim_info
        namespace: ''
      - description: List clusters
        name: cluster_info
        namespace: ''
      - description: Keep spare clusters ready to be claimed
        name: cluster_pool
        namespace: ''
      - description: List cluster pools
        name: cluster_pool_info
        namespace: ''
      - description: Manage a flavor
        name: compute_flavor
        namespace: ''
      - description: Let a project use a private flavor
        name: compute_flavor_access
        namespace: ''
      - description: List flavors
        name: compute_flavor_info
        namespace: ''
      - description: Write the result of an audit as JSON, JUnit and HTML reports
        name: drift_report
        namespace: ''
      - description: Manage an endpoint in the catalog
        name: endpoint
        namespace: ''
      - description: Manage a floating IP and what it leads to
        name: floating_ip
        namespace: ''
      - description: List floating IPs
        name: floating_ip_info
        namespace: ''
      - description: Manage a host aggregate
        name: host_aggregate
        namespace: ''
      - description: List host aggregates
        name: host_aggregate_info
        namespace: ''
      - description: Manage a role
        name: identity_role
        namespace: ''
      - description: List roles
        name: identity_role_info
        namespace: ''
      - description: Manage a user
        name: identity_user
        namespace: ''
      - description: List users
        name: identity_user_info
        namespace: ''
      - description: Manage an image
        name: image
        namespace: ''
      - description: List images
        name: image_info
        namespace: ''
      - description: Import or generate an SSH keypair
        name: keypair
        namespace: ''
      - description: List keypairs
        name: keypair_info
        namespace: ''
      - description: Manage the health monitor of a pool
        name: lb_health_monitor
        namespace: ''
      - description: List health monitors of pools
        name: lb_health_monitor_info
        namespace: ''
      - description: Manage a layer 7 policy of a listener and, if wanted, its exact
          rules
        name: lb_l7policy
        namespace: ''
      - description: List layer 7 policies of listeners
        name: lb_l7policy_info
        namespace: ''
      - description: Manage one rule of a layer 7 policy
        name: lb_l7rule
        namespace: ''
      - description: List the rules of a layer 7 policy
        name: lb_l7rule_info
        namespace: ''
      - description: Manage a listener of a load balancer
        name: lb_listener
        namespace: ''
      - description: List listeners of load balancers
        name: lb_listener_info
        namespace: ''
      - description: Manage one member of a pool
        name: lb_member
        namespace: ''
      - description: List members of pools
        name: lb_member_info
        namespace: ''
      - description: Manage a pool of a load balancer and, if wanted, its exact members
        name: lb_pool
        namespace: ''
      - description: List pools of load balancers
        name: lb_pool_info
        namespace: ''
      - description: Manage a load balancer
        name: loadbalancer
        namespace: ''
      - description: List load balancers
        name: loadbalancer_info
        namespace: ''
      - description: Manage a pool of like machines
        name: machine_pool
        namespace: ''
      - description: List pools of machines
        name: machine_pool_info
        namespace: ''
      - description: Rewrite a playbook tree from openstack.cloud to this collection
        name: migration
        namespace: ''
      - description: Manage a network
        name: network
        namespace: ''
      - description: List networks
        name: networks_info
        namespace: ''
      - description: Wake, hibernate or remove a cluster on Nutanix
        name: nutanix_cluster
        namespace: ''
      - description: Claim a cluster from a pool on Nutanix
        name: nutanix_cluster_claim
        namespace: ''
      - description: List claims on clusters on Nutanix
        name: nutanix_cluster_claim_info
        namespace: ''
      - description: List clusters on Nutanix
        name: nutanix_cluster_info
        namespace: ''
      - description: Keep spare clusters ready to be claimed on Nutanix
        name: nutanix_cluster_pool
        namespace: ''
      - description: List cluster pools on Nutanix
        name: nutanix_cluster_pool_info
        namespace: ''
      - description: Manage a pool of like machines on Nutanix
        name: nutanix_machine_pool
        namespace: ''
      - description: List pools of machines on Nutanix
        name: nutanix_machine_pool_info
        namespace: ''
      - description: Run the commands that set up an OpenStack service's databases,
          when they are due
        name: openstack_schema
        namespace: ''
      - description: Write an OpenStack configuration file, with a diff that hides
          its secrets
        name: oslo_config_file
        namespace: ''
      - description: Manage a port
        name: port
        namespace: ''
      - description: List ports
        name: port_info
        namespace: ''
      - description: Manage a project
        name: project
        namespace: ''
      - description: List projects
        name: project_info
        namespace: ''
      - description: Manage a project's quotas
        name: quota
        namespace: ''
      - description: Give a user or group a role
        name: role_assignment
        namespace: ''
      - description: Manage a router with its gateway, interfaces and routes
        name: router
        namespace: ''
      - description: List routers
        name: routers_info
        namespace: ''
      - description: Manage a security group and, if wanted, its exact rules
        name: security_group
        namespace: ''
      - description: List security groups
        name: security_group_info
        namespace: ''
      - description: Manage one rule of a security group
        name: security_group_rule
        namespace: ''
      - description: List security group rules
        name: security_group_rule_info
        namespace: ''
      - description: Manage a server
        name: server
        namespace: ''
      - description: Start, stop, reboot, rebuild, shelve or lock a server
        name: server_action
        namespace: ''
      - description: Manage a server group
        name: server_group
        namespace: ''
      - description: List server groups
        name: server_group_info
        namespace: ''
      - description: List servers
        name: server_info
        namespace: ''
      - description: Attach a server to a further network or port
        name: server_interface
        namespace: ''
      - description: List a server's interfaces
        name: server_interface_info
        namespace: ''
      - description: Set or remove some of a server's metadata
        name: server_metadata
        namespace: ''
      - description: Attach a volume to a server
        name: server_volume
        namespace: ''
      - description: List which volumes are attached to which servers
        name: server_volume_info
        namespace: ''
      - description: Manage a subnet
        name: subnet
        namespace: ''
      - description: List subnets
        name: subnets_info
        namespace: ''
      - description: Manage many resources as one stack
        name: topology
        namespace: ''
      - description: Describe a project as a topology
        name: topology_info
        namespace: ''
      - description: Manage a volume
        name: volume
        namespace: ''
      - description: List volumes
        name: volume_info
        namespace: ''
      - description: Manage a snapshot of a volume
        name: volume_snapshot
        namespace: ''
      - description: List volume snapshots
        name: volume_snapshot_info
        namespace: ''
    plugins:
      callback:
        - description: Write drift reports for a playbook that runs in check mode
          name: drift
          namespace: null
      filter:
        - description: Make a Fernet key from a secret
          name: fernet_key
          namespace: null
        - description: Choose the member from which a Galera cluster starts without
            losing data
          name: galera_first_member
          namespace: null
        - description: Give the settings with which a service reaches its relations
          name: nova_ha_clients
          namespace: null
        - description: List the database users of a control plane
          name: nova_ha_database_users
          namespace: null
        - description: Check a control plane's settings and work out its addresses
          name: nova_ha_layout
          namespace: null
        - description: List the users and catalog entries of a control plane
          name: nova_ha_registration
          namespace: null
        - description: Check overrides for an OpenStack configuration file
          name: oslo_overrides
          namespace: null
        - description: Write a file that oslo.config reads back unchanged
          name: to_oslo_config
          namespace: null
        - description: Write a topology as YAML that Ansible reads back unchanged
          name: to_topology_file
          namespace: null
        - description: Lay out a cluster's networks around its virtual IPs
          name: vip_networks
          namespace: null
      inventory:
        - description: The servers of OpenStack clouds as hosts
          name: openstack
          namespace: null
    release_date: '2026-12-25'
  0.2.0:
    changes:
      breaking_changes:
        - AWX - a job slice no longer publishes ``topology`` or ``drift``, which held
          only the slice that ended last. To upgrade, take ``drift`` from ``merge_audits``,
          and add up ``topology_slice_*`` for ``topology``.
        - audit - undeclared drift makes the status ``drifted`` and fails the run.
          For the former verdict, set ``audit_undeclared_is_drift=false``.
        - audit, export - volume backups, DNS, object storage, secrets, shares, Heat
          stacks, Magnum clusters and the new Neutron kinds are now listed as unmanaged
          and exported. If you set ``audit_unmanaged_is_drift``, declare those resources
          or name them in ``audit_ignore``.
        - audit, merge_audits, drift_report - each finding is printed in a line or
          two, instead of as a JSON diff. If a script read that diff, have it read
          ``drift.json``.
        - clouds.yaml - an empty project, there or in ``OS_PROJECT_NAME``, is an error,
          as is an empty ``host`` in a Nutanix credentials file. To upgrade, fill
          it in or remove it.
        - clouds.yaml, secure.yaml - a duplicate key, or an unquoted value that starts
          with ``&``, is an error. To upgrade, keep the later key, which is the one
          that counted, and quote the value.
        - 'cluster - ``state: absent`` also deletes the server groups, keypairs and
          other unmarked resources that the topology of that name made. To keep one,
          first list it in another topology with ``adopt: true``.'
        - cluster_pool, nutanix_cluster_pool - new clusters get random names, which
          check mode cannot predict. Take the names from the task's result. Existing
          clusters keep theirs.
        - deploy, destroy - a failure is printed as lines of text, and the registered
          ``topology_result`` of a failed run holds only the first line. For the whole
          result, call the module ``topology`` in a task of your own.
        - export - an existing file is replaced only if it is an unedited export,
          and a file from 0.1.0 is not recognised as one. To upgrade, run it once
          with ``-e export_overwrite=true``.
        - 'galera, database_router - a silent member is dropped after 2 s instead
          of 3 s, and its sessions after 2 s instead of 4 s. On a slow network, set
          ``galera_suspect_seconds: 3`` and ``database_router_silence_seconds: 4``.'
        - glance - ``web-download`` is off, a project may have 500 GiB of images,
          and uploads leave 2 to 20 GiB free. To change these, set ``glance_overrides``,
          ``glance_project_quota_gb`` and ``glance_reserved_gb``.
        - 'identity_user - with ``update_password: always``, check mode and audits
          no longer log in as a user whom failed logins could lock out. To have the
          password compared there, set ``ignore_lockout_failure_attempts: true``.'
        - identity_user, project - with a login that is scoped to a domain, a task
          about another domain fails, as Keystone hides what is there. The resource
          used to count as absent. Log in to a project or the system.
        - 'image - if no image of that name has the given ``checksum``, the task uploads
          a second image, where it used to fail. To replace the old image instead,
          set ``allow_replace: true``.'
        - keystone - a changed ``keystone_credentials`` is refused, as it made all
          stored credentials unreadable. Keep the secret with which the cloud was
          deployed.
        - lb_rolling_update - an empty ``lb_rolling_update_cloud`` or ``lb_rolling_update_load_balancer``
          is an error, and is no longer the default. To upgrade, leave the variable
          undefined.
        - 'machine_pool, cluster - with ``terminate_volume: false``, a boot volume
          outlives its cluster and its topology. Delete it with a ``volume`` task.'
        - 'machine_pool, cluster_pool - a machine that failed after it had run is
          not replaced if that would delete a boot volume or other data. To have it
          replaced, set ``allow_replace: true``.'
        - merge_audits - a slice that is more than six hours old is an error. Raise
          ``audit_max_age`` if a run takes longer.
        - modules - Neutron's resources are refused with a system-scoped or domain-scoped
          token, to which they looked absent. To upgrade, log in to a project, and
          name another with ``project``.
        - modules - ``""`` for an optional or unchangeable reference, such as a volume's
          ``image`` or a server's ``key_name``, is the same as omitting the option,
          so a replacement keeps the old value. To rebuild a resource without that
          value, delete it first.
        - modules - ``""`` no longer clears an option, and is an error there. This
          concerns a router's ``network``, a floating IP's ``server`` and ``port``,
          ``floating_ip``, ``default_pool``, ``redirect_pool``, ``redirect_url``,
          ``redirect_prefix``, the TLS references, ``monitor_address``, ``domain_name``,
          ``dns_name``, ``dns_domain``, ``device_id``, ``device_owner``, ``kernel``,
          ``ramdisk``, ``email``, ``default_project`` and an aggregate's ``availability_zone``.
          To upgrade, write ``false`` for none.
        - modules - a name, reference, tag, key or password that YAML reads as a float
          or a boolean, such as ``1.10`` or ``no``, is an error. To upgrade, quote
          the name that the resource really has, which is ``"1.1"`` or ``"False"``
          for these.
        - modules - a plan that exceeds a quota of Nova, Neutron, Cinder, Octavia
          or Manila is refused before its first write, where it used to fail midway.
          The error gives the need, the usage and the limit. Free some of the quota
          or have it raised, or build a part with ``topology_only``.
        - modules - a replacement no longer resets the options that its task omits.
          To reset an option, give it its default value.
        - modules - a task no longer deletes a resource whose children belong to another
          topology, or a topology's router that serves someone else's subnet. Remove
          or detach those first.
        - modules - a task without a region is refused if the catalog lists its service
          in several, as it could mix services of different regions. To upgrade, set
          ``region_name`` in the task or in ``clouds.yaml``.
        - modules - an empty or null ``cloud``, ``region_name``, ``auth``, ``nutanix_host``
          or ``credentials_file`` is an error, as is an empty URL, user, secret, project
          or domain inside ``auth`` or ``cloud``. It used to select the environment's
          cloud or the default project. To upgrade, write ``default(omit, true)``
          after a variable that may be empty.
        - modules - check mode no longer fails if a port, address or volume is in
          use, or the cloud lacks an extension. It returns ``blockers`` and warns,
          as it also does for a replacement that is not allowed. To stop on them,
          assert in a later task that ``result.blockers`` is empty. ``deploy --check``
          and ``destroy --check`` fail on any blocker, after showing the diff.
        - modules - null and ``""`` are errors where they would widen access or choose
          a scope or target, such as a rule's remote, ports and ``protocol``, ``allowed_cidrs``,
          ``security_groups``, ``project``, ``domain``, a server's ``network``, ``public_key``
          and the filters of ``_info`` modules. To upgrade, omit the option, or write
          ``default(omit, true)`` after a variable that may be empty.
        - 'nova_compute - a controller that is also a hypervisor reserves 3072 MiB
          for its services, and 1536 MiB more for each worker. For Nova''s own default,
          set ``nova_compute_reserved_memory_mb: 512``.'
        - nova_compute - the role replaces ``/etc/libvirt/libvirtd.conf``. Before
          the run, save your changes to that file, and move your own certificates
          out of ``/etc/pki/libvirt`` and ``/etc/pki/qemu``.
        - nova_controller_ha - a controller that has been reinstalled, has a new address
          or has left the inventory is refused. The former member used to stay in
          RabbitMQ's cluster, so that the next failure stopped the queue. To replace
          or remove a controller, run ``nova_controller_replace``.
        - nova_controller_ha - a hypervisor with a newer Debian than the controllers
          is refused. Give it the controllers' release.
        - nova_controller_ha - a misspelt variable of a service, such as ``keystone_override``,
          is an error, where it was ignored. To upgrade, correct or remove it.
        - nova_controller_ha - a service's database query times out after 55 s instead
          of 120 s. There is no setting for this, so filter or page any listing that
          takes longer.
        - 'nova_controller_ha - backends listen on loopback, and over TLS on their
          port plus 10000. To upgrade your own clients of the backends, the database
          or the queue, turn on TLS with ``/etc/plumbline/tls/ca.pem``, and add their
          addresses to ``nova_ha_firewall_trusted``. ``nova_ha_firewall: false`` turns
          the firewall off.'
        - 'nova_controller_ha - each controller copies the databases every day, and
          keeps seven copies in ``/var/backups/plumbline``. Make room for them, or
          set ``nova_timers_backups_kept: 0``.'
        - 'nova_controller_ha - existing networks and routers move to OVN, and VXLAN
          networks become Geneve ones with an MTU of 1442. ``neutron_serves_agents``
          is now off with OVN. If you deployed Neutron agents yourself, set ``nova_ha_network_backend:
          agents`` before the run, which otherwise refuses hosts that have them.'
        - nova_controller_ha - hosts without a time daemon get systemd-timesyncd,
          and clocks that differ by more than five seconds end the run. If the hosts
          cannot reach Debian's time servers, set ``nova_ha_time_servers``.
        - nova_controller_ha - the controllers must be able to ping each other, in
          the public network too. If you filter traffic between the hosts, first open
          the ports in the manual's table. ``nova_controller_hosts`` does that for
          its hosts.
        - nova_controller_ha - the first run on a cloud from 0.1.0 interrupts the
          APIs until it ends, as the database, the queue and the backends change to
          TLS. Guests keep running, and data and tokens are kept. To upgrade, dump
          the databases, and run the playbook on all hosts, without ``--limit``, with
          the same inventory and secrets. Each controller needs room for all images,
          which are fully copied once ``/run/glance-replicas/status.json`` lists nothing
          as missing.
        - nova_controller_ha - timers archive Nova's deleted rows after 30 days, and
          purge them and Glance's after 90. To keep them forever, as for billing,
          set ``nova_timers_archive_days`` and ``nova_timers_purge_days`` to 0 before
          the run.
        - nova_controller_hosts - ``topology_region`` and ``topology_project`` apply,
          where they were ignored. To upgrade, unset them if your hosts were built
          in the cloud's own region and project.
        - nutanix_machine_pool - a key that is dropped from ``categories`` or ``labels``
          is removed from the machines. To leave it on, omit the whole option. For
          a machine from 0.1.0, this starts with the next change of either option.
        - 'nutanix_machine_pool - a new machine without ``user_data`` gets a config
          drive that sets its host name. For none, set ``user_data: ""``, which in
          an existing pool needs a roll.'
        - nutanix_machine_pool - punctuation that newer releases of Prism Central
          forbid is stored as ``_`` in a new label. A label whose category exists
          keeps it, so to keep the punctuation on an older release, create the category
          first.
        - nutanix_machine_pool, nutanix_cluster - a clone of a pool's machine no longer
          joins the pool, where scaling down or a teardown could delete it. A pool
          that counted a clone among its ``replicas`` builds a machine in its place,
          so delete that clone yourself, or lower ``replicas``.
        - openstack inventory - a filter that Nova would ignore is an error, as it
          selected every server. To upgrade, remove it, or put a condition under ``groups``.
        - openstack inventory - a server with the name of a static host or of a group
          is listed by its id. To upgrade, list static sources first, and if a static
          entry held a server's variables, move them to ``host_vars``.
        - openstack inventory - an empty ``only_clouds``, ``clouds_yaml_path`` or
          server filter is an error. To upgrade, remove the option.
        - openstack inventory - an entry of ``clouds.yaml`` that names no region stands
          for every region with Nova in the catalog. To read only one, give the entry
          a ``region_name``.
        - openstack inventory - metadata no longer puts a server in a group that has
          a host's name, holds static hosts, is made by the plugin, or starts with
          ``cluster_`` or ``pool_``. To upgrade, write a condition under ``groups``
          for each group that a warning names.
        - playbooks - ``-e region_name`` and ``-e region``, which were ignored, are
          errors unless another variable uses them. To upgrade, set ``topology_region``.
        - playbooks - a duplicate key in a topology file, or in another file of the
          playbook's variables, is an error. To upgrade, remove the earlier key or
          add the missing dash, and then run with ``--check``.
        - playbooks - a name that YAML reads as a boolean or as another number is
          an error. To upgrade, quote the name that the stack really has, which is
          ``"1.1"`` for ``1.10``, ``"False"`` for ``no`` and ``"8"`` for ``010``.
        - playbooks - an empty ``cloud``, ``topology_region`` or ``topology_name``
          is an error. To upgrade, leave the variable undefined.
        - playbooks - an unknown variable with the playbook's prefix, such as ``topology_purne``,
          is an error. To upgrade, correct it, or rename your own variables that start
          with ``topology_``, ``audit_``, ``export_``, ``migrate_``, ``nova_hosts_``
          or ``nova_ha_``.
        - project - a project that still holds resources in any region, has child
          projects, or owns or leases a bare-metal node is not deleted. Delete them
          first, or in the same topology run. If the catalog has more than Keystone,
          log in to another project with the role ``admin``. A region that does not
          answer also stops the deletion. List it in ``skip_regions``, which orphans
          what the project holds there.
        - 'project - if the cloud has Swift or Barbican, an admin who logs in with
          an application credential can no longer delete a project, as that login
          cannot check that it is empty. Log in with a password. Or set ``has_object_store:
          false`` and ``has_key_manager: false`` in the cloud''s settings, which orphans
          what the project holds there.'
        - 'rabbitmq - a member pauses only if it reaches no other, and a split cluster
          heals itself. For the former behaviour, set ``cluster_partition_handling:
          pause_minority`` in ``rabbitmq_settings``.'
        - security_group, security_group_rule, lb_listener, port, router, server,
          subnet - a network with host bits and a prefix length below 8, or below
          16 in IPv6, is refused. ``192.0.2.7/2`` used to let in a quarter of all
          addresses. Correct the length, or write the network that the error names.
          Longer prefixes may still have host bits.
        - server - ``userdata`` that is a mapping or a list is refused, as it was
          sent in Python's notation. To upgrade, pass it through ``to_json``.
        - server - a new server follows ``default_interface`` and ``nat_destination``
          in the ``networks`` of ``clouds.yaml``, which were ignored. To choose otherwise,
          give ``network`` or ``nics``.
        - 'server - deleting or replacing a server is refused if Nova would also delete
          a volume that is not its boot volume, or that a topology lists. Detach the
          volume first, or set ``terminate_volume: false``.'
        - 'server - for servers built from this release on, changed ``userdata`` is
          a difference that needs ``allow_replace``. For the former behaviour, set
          ``ignore_changes: [userdata]``.'
        - server - on a cloud with soft deletion, a run that replaces a server or
          needs its ports or volumes forces the deletion, so the server cannot be
          restored. If you may need it again, take a snapshot first.
        - 'server - replacing a server that boots from an image first builds and deletes
          a trial copy, which needs a host with room for it. If the old server takes
          up the only room, as with a single GPU, delete it with ``state: absent``
          first.'
        - 'server, openstack inventory - ``access_ipv4`` prefers the ``default_interface``
          of ``clouds.yaml``, Nova''s ``accessIPv4`` and an address on an external
          network to the first interface''s address. To choose the interface yourself,
          set ``access: true`` on its nic.'
        - 'server, volume, machine and cluster pools - a newer image under the declared
          name is not a difference, on Nutanix too. For the former behaviour, set
          ``follow_image: true``.'
        - server_metadata - a null value is an error unless ``state`` is ``absent``.
          To upgrade, write ``""`` for an empty value.
        - topology - ``""`` for a list or a mapping is an error, as is null for an
          entry's ``state`` or another setting that has a default. To upgrade, write
          ``[]`` or ``{}`` to clear the option, or omit it.
        - topology - a ``keypair`` entry that would generate a key is refused without
          ``private_key_file``. To upgrade, add that option or give a public key.
          Keypairs that exist need no change.
        - 'topology - destroy deletes a keypair, server group, rule, interface, flavor,
          user, project or role only if the topology made it, and prune now deletes
          those that it made and no longer lists. A stack from 0.1.0 owns the rules
          in its groups, and its destroy still deletes the keypairs and server groups
          that it lists, unless another server in the project uses them. To upgrade,
          deploy once with ``adopt: true`` on the other entries, and on any that you
          may want to prune later.'
        - 'topology - destroy leaves a resource that is listed with ``marked_by``,
          and its owner''s prune or destroy hands it over instead of deleting it.
          To delete it, give the entry ``state: absent``.'
        - 'topology - pruning or replacing a volume, snapshot or image is refused,
          and so is destroying one that the topology did not make. To upgrade, give
          its entry ``state: absent``, ``allow_replace: true`` or ``adopt: true``,
          or set ``allow_data_loss``.'
        - topology - the first deploy of a stack from 0.1.0 reports ``changed``, as
          it adds marks. To upgrade, deploy once. Until then, a resource that was
          renamed by hand is not found.
        - web_stack - a run that would prune a volume is refused. To lower ``web_stack_servers``,
          or to set ``web_stack_volume_size`` to 0, also set ``web_stack_allow_data_loss``
          to ``true``.
      bugfixes:
        - Nutanix modules - a deletion no longer fails when Prism Central answers
          PLAT-10007 for a resource that is gone.
        - Nutanix modules - a machine with a volume group can be deleted. The group
          is detached and kept.
        - Nutanix modules - a plan that deletes a machine names the disks that were
          added to it as losses.
        - Nutanix modules - a project's administrator gets categories in that project.
        - Nutanix modules - a run logs in once, and tasks no longer list every machine
          of a large Prism Central.
        - Nutanix modules - faults that Nutanix classes as retryable are retried,
          a repeated creation adopts its machine, and errors include those of subtasks.
        - Nutanix modules - marks use no character that newer releases forbid in a
          category. Existing marks are still read.
        - audit - an entry that cannot be planned is a finding, and no longer hides
          the other findings.
        - cluster_pool, nutanix_cluster_pool - a released cluster's name is no longer
          reused, and lowering ``running_count`` no longer stops a cluster that is
          being claimed.
        - compute_flavor_info - works where policy hides the extra specs.
        - drift callback - a command that stops between two playbooks no longer leaves
          the first one's report as the verdict.
        - drift callback - a resource that differs in two clouds, regions or projects
          is listed for each, with its ``target``.
        - export - keeps the tags of pool members and layer 7 rules, and no longer
          makes a network external for every project when it is so only for some.
        - export - omits the ``dns_name`` that Nova gave to a server's port, which
          kept a renamed server from being built.
        - floating_ip - one that is attached to a port with several IPv4 addresses
          can be marked and renamed.
        - floating_ip - without ``network``, the address comes from the gateway network
          of its port's router.
        - identity_role, project - changing or deleting an immutable one is refused
          before the first write.
        - identity_user, project - a deletion by a domain's manager no longer fails
          after it has worked.
        - identity_user, role_assignment - users and groups are found in every domain
          where Keystone has domain-specific drivers.
        - identity_user_info, project_info - a listing that Keystone cuts at 1,000
          rows without saying so is read to its end.
        - image - a failed import ends the task at once on a Glance with a single
          store too, and a rerun no longer reports the earlier failure as its own.
        - image - a member can name their own ``project`` with ``project_domain``.
        - image - a replacement no longer takes over the id of the old image's encryption
          key, which Glance deletes with that image.
        - image - a replacement skips an inherited property that Glance protects,
          with a warning.
        - image - an image that cannot be deleted because of its clones keeps ``is_protected``,
          and the error names the cause.
        - image - an import that Glance converts is no longer replaced on every run,
          or deleted as corrupt.
        - lb_listener - a replacement on the same port first builds a disabled trial
          copy on another port, so a certificate that Octavia cannot read no longer
          loses the old listener.
        - lb_listener - one task can change ``client_ca_tls_container_ref`` and remove
          ``client_crl_container_ref``.
        - lb_member, lb_rolling_update - draining also disables the member on the
          OVN provider, which ignores weights.
        - machine_pool - a resumed roll deletes the machine that already has its successor,
          so a pool without ``replicas`` keeps its count through a second interruption.
        - migrate - ``module_defaults`` in hidden files and in files without an extension
          follow their tasks, and the report names the files whose tasks have no visible
          cloud.
        - migrate - for ``os_server_facts`` and the like, the report names the ``_info``
          module to register.
        - migrate - the requirements of a tree in which nothing moves are left alone.
        - modules - a run logs in once with federated credentials too, does not retry
          refused ones, and names the identity provider that refused them.
        - modules - a service that the catalog lists under several types, but not
          in the chosen region, counts as missing and causes no crash.
        - modules - a value that the cloud overrides on creation no longer fails every
          later run, or replaces the resource each time.
        - modules - a vendor profile is fetched once a run and with retries, and a
          failure names its cause.
        - modules - a wait that times out during a slow response says what it waited
          for.
        - modules - after a 401, a task waits a second before it logs in again, as
          Keystone also refuses a token from the second in which a password was set.
        - modules - an admin's task with ``project`` finds the networks and security
          groups that RBAC shares with that project.
        - modules - catalogs that list Keystone at ``/v2.0`` or Nova at ``/v2/PROJECT``
          work.
        - modules - one user's system-scoped and unscoped logins no longer share a
          token.
        - modules - secrets are masked only in messages, warnings and tracebacks.
          A name that contains the password is no longer changed in results and exports.
        - modules - with ``until`` or ``retries``, a second attempt no longer fails
          on an unknown option when the task runs on another host, with ``become``
          or with another interpreter.
        - network - fails at once if Neutron has no segment left.
        - network, port - ``dns_domain`` is accepted without the final dot. A port's
          is refused before any write on a cloud that has it only for networks.
        - network, subnet - one that a share network uses is not deleted.
        - network, trunk - a replacement keeps a network's subnets and a disabled
          trunk's state if the run is killed midway and run again.
        - nova_compute - a restart waits for the builds, snapshots and migrations
          that are under way.
        - nova_controller_ha - a restart leaves no unused queues behind in RabbitMQ.
        - nova_controller_ha - a run ends only when every hypervisor reports, so a
          server that is booted at once finds one.
        - nova_controller_ha - after TLS is turned on, Nova no longer uses the former
          URLs from a cached catalog.
        - nova_controller_ha - application credentials with access rules work.
        - nova_controller_ha - schema migrations are no longer cut off after 120 s,
          and a restart waits up to an hour for uploads.
        - nutanix_machine_pool - a machine whose description was erased is compared
          by the image that its boot disk names.
        - nutanix_machine_pool - on AOS 7.3, a Jinja cloud-config that uses only the
          host name is rendered before it is sent.
        - openstack inventory - entries without a project, as Kolla and DevStack write
          them, and regions without Nova are skipped.
        - openstack inventory - the cache is not used once a cloud's name leads to
          another URL, user or project.
        - openstack inventory plugin - a Nova cell that does not answer gives an error,
          with or without ``server_filters``, and its hosts are no longer left out.
        - openstack inventory, server_info - with ``all_projects``, the number of
          requests no longer grows with the number of projects.
        - playbooks - a topology whose YAML aliases expand to more than 1,000,000
          values is refused before Ansible expands them.
        - port - ``binding_profile`` keeps the keys that Nova adds.
        - port - ``fixed_ips`` can change while the port has a floating IP, which
          moves to the new address.
        - port - deleting a port that is in a trunk, is a router's interface or is
          a load balancer's ``vip_port`` is refused before any write. The error names
          what uses the port.
        - port, loadbalancer, router - an address outside its subnet is refused before
          any write.
        - port, router, floating_ip - a change that would cut off a port forwarding
          is refused before any write.
        - port, security_group, network - a change that Neutron refuses while the
          resource is in use is refused before any write, and shows in check mode.
        - project - its default security group, its quotas and the application credentials
          for it are deleted with it.
        - quota - a refusal to change a quota is no longer reported as an exhausted
          quota. A limit whose Neutron extension is missing is reported as unchecked,
          with a warning that names the extension.
        - rabbitmq - the cluster no longer stays split after a partition of 10 to
          20 s.
        - role_assignment - a user or group that does not exist no longer makes the
          task list the whole directory.
        - router - a gateway on a network that is not external is refused before the
          first write, and shows in check mode.
        - router - an interface whose address another router or a port has, or whose
          subnet overlaps another of the router's, is refused before the first write.
          If the same run takes the subnet off the other router, that happens first.
        - router - autoconfigured IPv6 addresses are not a difference in ``external_fixed_ips``,
          and an interface with ``portip`` joins no further subnet.
        - router - routes can be changed on a cloud without ``extraroute-atomic``.
        - router - the plan shows a named port that Neutron deletes with its interface.
        - router, security_group - a run continues when another has just added the
          same interface or rule.
        - server - ``addresses`` in the result has the floating IP that the task has
          just attached.
        - server - ``flavor_ram`` skips flavors that cannot hold the image.
        - server - ``security_groups`` works beside an interface without port security.
        - 'server - ``terminate_volume: false`` keeps the boot volume when the server
          is deleted or replaced.'
        - server - a server in a Nova cell that does not answer gives an error, and
          no longer counts as absent.
        - server - a server that was made from the image of a volume-backed server
          is unchanged in the next run, and its root disk is not treated as a data
          volume.
        - server - an unknown zone, or a ``fixed_ip`` outside its subnets, is refused
          before any write.
        - server, loadbalancer - a replacement keeps its floating IP if the run is
          killed midway and run again.
        - server, topology, openstack inventory - work where Neutron has no routers
          or no security groups. Only entries and options that need them are refused.
        - server, volume - a forced config drive, a zone that Cinder fell back on
          and a size that it rounded up are not differences.
        - server, volume - a running backup or migration delays a task only if it
          has something to change.
        - subnet - the routes that Neutron adds between the segments of a routed network
          are not a difference in ``host_routes``.
        - subnet, router - a router follows its subnet to a new gateway address, listed
          routes survive a change of interfaces, and a change that would cut off a
          route or floating IP is refused before any write.
        - subnets_info - an admin's call no longer sends a request for the network
          of each other project's subnet.
        - topology - ``prune`` removes the old rule after an entry's source was narrowed.
        - topology - a load balancer of the OVN provider is built part by part, as
          older releases drop parts of a single call.
        - topology - a new load balancer with a pool that has ``tls_enabled`` no longer
          makes Octavia answer 500 at first.
        - topology - a port with a given address is created before the servers, routers,
          load balancers and other ports that Neutron could give that address by chance.
        - topology - a resource that was renamed by hand gets its name back. It used
          to be created again, empty.
        - topology - a service that refuses a listing, as Octavia's older policy does
          for a plain member, no longer stops a prune, destroy, audit or export that
          does not need it.
        - topology - a stack that exactly fills one of Neutron's quotas is no longer
          refused because the run creates two such resources at once.
        - 'topology - a volume that was restored or cloned from a topology''s volume
          no longer counts as that topology''s, so prune and destroy leave it. If
          it has taken the original''s place, give its entry ``adopt: true``.'
        - topology - an audit notices that a resource has lost its marks, however
          many entries the topology has.
        - topology - one run can detach a floating IP and remove the gateway of the
          router that served it.
        - topology - one run can move a volume from one server's ``volumes`` to another's,
          or replace a volume that a server lists.
        - topology - what an entry with ``project`` has made is audited, pruned and
          destroyed after the entry is dropped. Deploy an existing stack once before
          you drop such an entry.
        - virtual_ip - a member that loses its internal network no longer claims the
          public address.
        - virtual_ip - a network that fails for all members no longer takes the virtual
          IPs of the other networks down.
        - volume - a deletion that Cinder abandons fails at once.
        - volume - a volume that is made from the image of a volume-backed server
          is a copy of its snapshot, and no longer blank.
        - volume - for an existing volume, an ``availability_zone`` that Cinder lacks
          is unchecked, with a warning.
      known_issues:
        - The Nutanix modules are not yet verified on a real Prism Central. The playbook
          ``nutanix_verify`` verifies them on yours.
      major_changes:
        - All 106 modules of openstack.cloud 2.6.0 are now here. The new modules cover
          Designate, Swift, Barbican, Manila, Heat, Magnum and Ironic, further parts
          of Keystone, Neutron, Cinder, Glance, Nova and Octavia, and with ``resource``
          and ``resources`` any type that openstacksdk knows. Most of them also work
          in topologies, audits and exports.
        - audit - also checks the options that a topology file omits and what is attached
          to its resources, and reports differences as ``undeclared``. ``topology_exact``
          repairs them, and ``audit_ignore`` names exceptions.
        - modules - a replacement keeps every option that its task omits, and its
          children. The new resource, or a trial copy, is built before the old one
          is deleted wherever that is possible.
        - modules - a run writes only what it planned. Each change lists its ``side_effects``,
          ``losses`` and ``blockers``, and a resource that gains an owner, a child
          or a list item after it was planned is left alone.
        - modules - new options ``protect``, ``ignore_changes`` and ``follow_image``
          on tasks and entries, ``adopt`` on entries, and ``allow_data_loss`` on topologies.
        - modules - runs on different machines take turns through leases, which are
          tags on the project's ``default`` security group or, on Nutanix, values
          of the category ``plumbline.notice``.
        - nova_controller_backup, nova_controller_restore - new playbooks that save
          the databases, keys and images, and bring them back.
        - nova_controller_ha - deploys OVN, so servers get tenant and provider networks,
          DHCP, security groups, metadata, routers with highly available gateways,
          and floating IPs. Resize, cold migration and live migration work.
        - nova_controller_ha - every controller keeps a copy of every image. ``glance_rbd``
          and ``glance_s3`` name an existing store instead.
        - nova_controller_ha - the backends, the database, the queue, OVN and migrations
          use TLS, and a firewall guards the internal ports.
        - nova_controller_maintain - a new playbook that updates and reboots one host
          at a time, after draining it or migrating its guests.
        - nova_controller_replace - a new playbook that replaces or removes a lost
          controller or hypervisor, and can force a start from the survivors.
        - nova_controller_status - a new playbook that prints the cloud's state, writes
          it as JSON, and fails when the next failure would be an outage.
        - plan - a new playbook that prints a plan for review and saves it in ``plan_file``.
          Given that file, ``deploy`` and ``destroy`` make no other changes.
      minor_changes:
        - AWX - the example's repair makes only the changes that the approved audit
          showed, and the deploy's survey offers to repair undeclared drift. To get
          these, run ``examples/awx/configure.yml`` again.
        - '``_info`` modules for Neutron and for load balancers and their children
          - the new option ``all_projects`` lists every project''s resources.'
        - 'clouds.yaml - with ``has_load_balancer: false``, or the like for another
          service, that service gets no requests.'
        - cluster_pool, nutanix_cluster_pool - ``warm_up`` lets the machines of a
          new spare run for a while before they are stopped or claimed.
        - deploy - prints the stack's public addresses, and publishes ids and addresses
          as ``topology_outputs``.
        - drift reports - have ``undeclared`` findings in JSON, JUnit, HTML, the published
          counts and merged fleet reports. They list first what exposes or endangers
          the stack.
        - drift_report - new options ``undeclared_is_drift``, ``console``, ``publish``,
          ``registered`` and ``max_age``.
        - export - keeps machine pools, the settings of a server's own ports, boot
          volumes and ``protect``, and names what it omits. With ``export_adopt``,
          the file takes over the resources that no topology owns.
        - floating_ip - ``subnet`` chooses the subnet of the external network.
        - identity_user, identity_role - a plan lists the application credentials
          that Keystone deletes with a change.
        - image - ``checksum`` may be a SHA-256 or SHA-512, and selects among images
          of one name.
        - image - ``rotate`` uploads a new image under the name, and keeps the old
          one under a dated name.
        - image - ``volume`` has Cinder copy a volume to the image. A rerun continues
          a copy that was under way.
        - image - a replacement is offered to the projects that the old image was
          shared with.
        - image_info - a ``name`` that matches no image of the project is looked up
          among all images that the user can see.
        - keypair - ``private_key_file`` keeps a generated key. The file is written
          with mode 0600 before the keypair is created.
        - lb_listener, lb_pool - the ``*_container_ref`` options also take the name
          or id of a secret or container. A topology renews a listener's certificate
          with no outage.
        - loadbalancer - a disabled flavor is refused before any write.
        - machine_pool - ``lb_pools`` keeps the machines in pools of load balancers.
          A roll waits until a new machine is healthy and drains an old one before
          deleting it, and scaling down drains first. ``drain_time`` and ``wait_for_health``
          control this. A topology that prunes the pool keeps to its last ``drain_time``.
        - machine_pool - a roll can move a pool to a new network in the run that prunes
          the old one.
        - migrate - a large tree takes seconds, as files that cannot matter are not
          parsed.
        - migrate - the report is grouped by reason, ranked by harm, and also written
          to a file, which ``migrate_report_file`` chooses. It lists every remaining
          mention of openstack.cloud, and results that are read under the keys of
          its release 1.x.
        - migrate - the tasks of the modules that are new in this release move too,
          so run it again on a migrated tree. A task with an unsupported option moves,
          with a warning, if that option's template can give ``omit``.
        - modules - the new option ``renamed_from`` renames a resource in place.
        - network, port, floating_ip, server - ``qos_policy`` takes the name or id
          of a QoS policy. A server has it in ``nics``.
        - network, router, security_group - an admin who gives no ``project`` is told
          which other project has a resource of that name.
        - nova_controller_ha - HAProxy keeps an access log, and hypervisors restart
          together after the first.
        - nova_controller_ha - ``ca`` under ``nova_ha_existing.database`` or ``nova_ha_existing.queue``
          turns on TLS to it.
        - nova_controller_ha - ``nova_ha_dns_servers`` names the resolvers for guests.
        - nova_controller_ha - ``nova_ha_metrics_from`` turns on Prometheus endpoints
          for HAProxy, the database and the queue.
        - nova_controller_ha - runs while a minority of the controllers is unreachable,
          once it has run with all of them, and names what it skips.
        - nova_controller_ha - the roles work through modules with check mode and
          diffs, which also return the state of each cluster.
        - nutanix_verify - takes the variables of ``verify``, writes the same report,
          and tries other formats of user data. Its former variables still work.
        - 'object - a topology refuses to create an object whose entry has no content,
          as in an export. For an empty object, write ``data: ""``.'
        - openstack inventory - ``hostname_template`` builds host names, and the warning
          about a name in use says what uses it.
        - project_contents - a new module that lists all that a project holds, in
          every service and region.
        - quota - ``gigabytes_types``, ``volumes_types`` and ``snapshots_types`` limit
          single volume types.
        - security_group, security_group_rule - ``remote_address_group`` also takes
          a name.
        - server - ``volume_type`` sets and changes the type of the boot volume, a
          nic sets its port's options, and the result has ``private_v4``.
        - stack - the plan and the data check count a member that a resource group's
          ``removal_policies`` name by id, which Heat's own preview overlooks.
        - tenant - a new role that onboards a project, and offboards it without leaving
          orphans. It warns of role assignments and application credentials that its
          lists do not have.
        - topology - ``only``, or the variable ``topology_only``, changes just some
          entries.
        - 'topology - ``return_resources: false`` leaves ``resources`` and ``outputs``
          empty, which saves seconds on thousands of entries. The ``audit`` playbook
          sets it.'
        - topology - an audit lists as ``unchecked`` the user data of a server that
          was rebuilt, and a topology whose login cannot keep track of the kinds that
          carry no marks.
        - topology - large topologies take less CPU time. Time and memory grow linearly
          with the number of entries, also where thousands share one group, pool or
          network.
        - topology - the lookup ``plumbline.cloud.ref`` puts an attribute of one entry
          into another.
        - topology, topology_info - the resources inside a Heat stack are no longer
          reported as unmanaged or exported.
        - verify - a new playbook that prints what an OpenStack cloud offers and which
          options it would refuse. With ``verify_write`` it builds, changes, audits
          and removes a small stack.
        - volume - ``backup`` restores a backup into a new volume. The metadata key
          ``src_backup_id``, which Cinder sets on a restore, is no longer compared,
          written or removed.
      release_summary: This release has every module of openstack.cloud 2.6, saved
        plans, audits of what a topology file leaves out, and guards against losing
        data. The Nova controller runs guests on OVN, and has playbooks for its status,
        backups, restores, repairs and updates. Stacks, topology files and reports
        of 0.1.0 are read as they are. To upgrade, read the breaking changes, each
        of which starts with the module, playbook or role that it concerns. Add ``adopt``
        to the entries of flavors, users, projects and roles that a topology should
        own, run ``plumbline.cloud.plan`` on it, and then deploy it once to add the
        new marks. Upgrading a Nova controller interrupts its APIs, and turns on timers
        that purge deleted rows.
      removed_features:
        - The helper roles ``debian_packages``, ``cluster_members`` and ``unit_state``,
          and the entry point ``host`` of ``openstack_service``, are gone. To upgrade,
          use the modules ``debian_packages``, ``cluster_member_info`` and ``systemd_units``,
          or the roles ``running_units`` and ``nova_host``.
      security_fixes:
        - glance - a project's member can no longer fetch from the controllers' networks,
          or fill the disk of the database and the queue.
        - image - ``uri`` may hold a password or a signature, so it is hidden in results,
          diffs, errors and drift reports.
        - keystone - token keys change every day.
        - keystone - tokens are no longer kept in memcached, where every hypervisor
          could read them, and a stalled cache no longer loses a revocation.
        - modules - a typo such as ``{password:X}`` is no longer repeated as an unknown
          option.
        - nova_controller - the console proxy no longer logs the tokens that open
          consoles.
        - nova_controller_ha - a few slow clients can no longer occupy all of Keystone's
          workers. See ``buffer_requests`` in ``virtual_ip_services``.
        - topology - a generated private key is no longer part of the result.
    fragments:
      - disks.yml
      - full-quotas.yml
      - identity.yml
      - input-and-logins.yml
      - interrupted-deletions.yml
      - interrupted.yml
      - inventory.yml
      - networks-and-load-balancers.yml
      - new-services.yml
      - nova-controller.yml
      - pools-and-nutanix.yml
      - servers-and-storage.yml
      - summary.yml
      - topologies.yml
    modules:
      - description: Manage a group of addresses for the rules of security groups
        name: address_group
        namespace: ''
      - description: List address groups
        name: address_group_info
        namespace: ''
      - description: Manage an address scope
        name: address_scope
        namespace: ''
      - description: List address scopes
        name: address_scope_info
        namespace: ''
      - description: Manage an application credential
        name: application_credential
        namespace: ''
      - description: Log in and return the token
        name: auth
        namespace: ''
      - description: Manage a deploy template for bare\-metal nodes
        name: baremetal_deploy_template
        namespace: ''
      - description: Inspect the hardware of a bare\-metal node
        name: baremetal_inspect
        namespace: ''
      - description: Manage a bare\-metal node
        name: baremetal_node
        namespace: ''
      - description: Deploy or undeploy a bare\-metal node, and set its power and
          maintenance
        name: baremetal_node_action
        namespace: ''
      - description: List bare\-metal nodes
        name: baremetal_node_info
        namespace: ''
      - description: Manage a port of a bare\-metal node
        name: baremetal_port
        namespace: ''
      - description: Manage a bond of a bare\-metal node's ports
        name: baremetal_port_group
        namespace: ''
      - description: List the ports of bare\-metal nodes
        name: baremetal_port_info
        namespace: ''
      - description: Tell what a cloud offers, and which options would be refused
        name: cloud_info
        namespace: ''
      - description: Gather what a control plane's layout needs to know of a host
        name: cluster_host_facts
        namespace: ''
      - description: Check this host's place in a member list, and find its interfaces
        name: cluster_member_info
        namespace: ''
      - description: Manage a Magnum cluster
        name: coe_cluster
        namespace: ''
      - description: List Magnum clusters
        name: coe_cluster_info
        namespace: ''
      - description: Manage a Magnum cluster template
        name: coe_cluster_template
        namespace: ''
      - description: List Magnum cluster templates
        name: coe_cluster_template_info
        namespace: ''
      - description: Enable, disable, force down or delete one of Nova's services
        name: compute_service
        namespace: ''
      - description: List Nova's services
        name: compute_service_info
        namespace: ''
      - description: Read the settings of the configured clouds
        name: config
        namespace: ''
      - description: Install Debian packages without starting their services
        name: debian_packages
        namespace: ''
      - description: Apply Debian's updates without starting a service, and tell whether
          a reboot is due
        name: debian_updates
        namespace: ''
      - description: Manage a DNS zone
        name: dns_zone
        namespace: ''
      - description: List DNS zones
        name: dns_zone_info
        namespace: ''
      - description: Manage an identity provider
        name: federation_idp
        namespace: ''
      - description: List identity providers
        name: federation_idp_info
        namespace: ''
      - description: Manage a mapping of federated logins to users and groups
        name: federation_mapping
        namespace: ''
      - description: List mappings of federated logins
        name: federation_mapping_info
        namespace: ''
      - description: Copy a piece of one file on a host into another
        name: file_piece
        namespace: ''
      - description: Make a Galera cluster's databases and accounts match a list
        name: galera_accounts
        namespace: ''
      - description: Stop, start or restart this host's Galera member
        name: galera_member
        namespace: ''
      - description: Read the state of this host's Galera member
        name: galera_member_info
        namespace: ''
      - description: Put a user into a group
        name: group_assignment
        namespace: ''
      - description: Drain or restore hosts in this host's HAProxy
        name: haproxy_backends
        namespace: ''
      - description: List the backends of this host's HAProxy
        name: haproxy_backends_info
        namespace: ''
      - description: Write, link and remove several files in one task
        name: host_files
        namespace: ''
      - description: List hypervisors, with their sizes and what is used of them
        name: hypervisor_info
        namespace: ''
      - description: Manage a domain
        name: identity_domain
        namespace: ''
      - description: List domains
        name: identity_domain_info
        namespace: ''
      - description: Manage a group of users
        name: identity_group
        namespace: ''
      - description: List groups
        name: identity_group_info
        namespace: ''
      - description: Share an image with a project, or accept one that is shared
        name: image_member
        namespace: ''
      - description: Manage a protocol of an identity provider
        name: keystone_federation_protocol
        namespace: ''
      - description: List the protocols of an identity provider
        name: keystone_federation_protocol_info
        namespace: ''
      - description: Manage a flavor of load balancers
        name: lb_flavor
        namespace: ''
      - description: List flavors of load balancers
        name: lb_flavor_info
        namespace: ''
      - description: Manage the profile behind flavors of load balancers
        name: lb_flavor_profile
        namespace: ''
      - description: List the profiles behind flavors of load balancers
        name: lb_flavor_profile_info
        namespace: ''
      - description: Disable, enable or delete an agent of Neutron
        name: network_agent
        namespace: ''
      - description: List the agents of Neutron
        name: network_agent_info
        namespace: ''
      - description: Manage a segment of a network
        name: network_segment
        namespace: ''
      - description: List segments of networks
        name: network_segment_info
        namespace: ''
      - description: List RBAC policies
        name: neutron_rbac_policies_info
        namespace: ''
      - description: Let another project use a network or another resource of Neutron
        name: neutron_rbac_policy
        namespace: ''
      - description: Ready a backup on a controller for fetching, or clear it away
        name: nova_backup
        namespace: ''
      - description: Fetch a backup off a controller, and check it
        name: nova_backup_fetch
        namespace: ''
      - description: Send files of a backup to a controller
        name: nova_backup_send
        namespace: ''
      - description: Map hypervisors to their cell, and wait until they report
        name: nova_cell_hosts
        namespace: ''
      - description: Read the state of all that a controller or hypervisor runs
        name: nova_health_info
        namespace: ''
      - description: Migrate the running guests off a hypervisor, or let it take servers
          again
        name: nova_hypervisor
        namespace: ''
      - description: Evacuate lost hypervisors, and have Nova and Neutron forget them
        name: nova_lost_hypervisors
        namespace: ''
      - description: Take one step of a restore on a host
        name: nova_restore
        namespace: ''
      - description: Read what decides whether a backup fits a host
        name: nova_restore_info
        namespace: ''
      - description: Check a backup, and whether it belongs on the hosts
        name: nova_restore_plan
        namespace: ''
      - description: Judge how many more failures a control plane can take
        name: nova_status_report
        namespace: ''
      - description: Tell what a Prism Central offers, and which options would be
          refused
        name: nutanix_cloud_info
        namespace: ''
      - description: Upload, download or delete an object
        name: object
        namespace: ''
      - description: Manage an object storage container
        name: object_container
        namespace: ''
      - description: List object storage containers
        name: object_containers_info
        namespace: ''
      - description: List the options of an installed OpenStack service
        name: oslo_options_info
        namespace: ''
      - description: Make this host's Open vSwitch a chassis of OVN
        name: ovn_chassis
        namespace: ''
      - description: Create this host's members of OVN's database clusters
        name: ovn_databases
        namespace: ''
      - description: Read the state of this host's members of OVN's database clusters
        name: ovn_databases_info
        namespace: ''
      - description: Have OVN go on without lost members of its databases
        name: ovn_survivor
        namespace: ''
      - description: Have Pacemaker forget the nodes that are no members any more
        name: pacemaker_members
        namespace: ''
      - description: Put elements into Pacemaker's configuration
        name: pacemaker_resources
        namespace: ''
      - description: Refuse slips in the variables of this collection's playbooks
        name: playbook_variables
        namespace: ''
      - description: Forward a port of a floating IP
        name: port_forwarding
        namespace: ''
      - description: List port forwardings
        name: port_forwarding_info
        namespace: ''
      - description: List all that a project holds, in every service and region
        name: project_contents
        namespace: ''
      - description: Manage a QoS policy with its rules
        name: qos_policy
        namespace: ''
      - description: List QoS policies with their rules
        name: qos_policy_info
        namespace: ''
      - description: Make a RabbitMQ cluster's accounts match a list
        name: rabbitmq_accounts
        namespace: ''
      - description: Start or restart this host's RabbitMQ member
        name: rabbitmq_member
        namespace: ''
      - description: Read the state of a RabbitMQ cluster from this host's member
        name: rabbitmq_member_info
        namespace: ''
      - description: Have RabbitMQ go on without lost members
        name: rabbitmq_survivor
        namespace: ''
      - description: Manage the DNS records of one name and type
        name: recordset
        namespace: ''
      - description: Manage any resource that openstacksdk knows
        name: resource
        namespace: ''
      - description: List any resources that openstacksdk knows
        name: resources
        namespace: ''
      - description: Join one subnet to a router, and leave its other interfaces as
          they are
        name: router_interface
        namespace: ''
      - description: List the interfaces of routers
        name: router_interface_info
        namespace: ''
      - description: Manage a secret of the key manager
        name: secret
        namespace: ''
      - description: Manage a container of secrets
        name: secret_container
        namespace: ''
      - description: List containers of secrets
        name: secret_container_info
        namespace: ''
      - description: List secrets of the key manager, without their payloads
        name: secret_info
        namespace: ''
      - description: Manage a shared file system
        name: share
        namespace: ''
      - description: Let clients mount a shared file system
        name: share_access
        namespace: ''
      - description: List who may mount a shared file system
        name: share_access_info
        namespace: ''
      - description: List shared file systems
        name: share_info
        namespace: ''
      - description: Manage the network of shared file systems
        name: share_network
        namespace: ''
      - description: List the networks of shared file systems
        name: share_network_info
        namespace: ''
      - description: Manage a share type
        name: share_type
        namespace: ''
      - description: Describe a share type
        name: share_type_info
        namespace: ''
      - description: Manage a Heat stack
        name: stack
        namespace: ''
      - description: List Heat stacks
        name: stack_info
        namespace: ''
      - description: Manage a subnet pool
        name: subnet_pool
        namespace: ''
      - description: List subnet pools
        name: subnet_pool_info
        namespace: ''
      - description: Enable and start systemd units, and find or refresh those that
          run with older files
        name: systemd_units
        namespace: ''
      - description: Keep a cloud's internal certificate authority, and sign requests
          with it
        name: tls_authority
        namespace: ''
      - description: Check that clients will accept a certificate
        name: tls_certificate_info
        namespace: ''
      - description: Keep a host's private key and its certificate from the internal
          authority
        name: tls_identity
        namespace: ''
      - description: Manage a custom trait in Placement
        name: trait
        namespace: ''
      - description: Manage a trunk with its subports
        name: trunk
        namespace: ''
      - description: List trunks
        name: trunk_info
        namespace: ''
      - description: Give the virtual IPs up at a moment when they carry no request
        name: virtual_ip_handover
        namespace: ''
      - description: Manage a backup of a volume
        name: volume_backup
        namespace: ''
      - description: List volume backups
        name: volume_backup_info
        namespace: ''
      - description: Set or remove some of a volume's image properties
        name: volume_image_metadata
        namespace: ''
      - description: Make a volume of a disk on a back end, or let go of one
        name: volume_manage
        namespace: ''
      - description: Change the type of a volume
        name: volume_retype
        namespace: ''
      - description: List Cinder's services
        name: volume_service_info
        namespace: ''
      - description: Manage a volume type
        name: volume_type
        namespace: ''
      - description: Let a project use a private volume type
        name: volume_type_access
        namespace: ''
      - description: Encrypt the volumes of a type
        name: volume_type_encryption
        namespace: ''
      - description: Describe a volume type, or list all
        name: volume_type_info
        namespace: ''
    plugins:
      filter:
        - description: Check the services behind virtual IPs, and fill in their defaults
          name: balanced_services
          namespace: null
        - description: Choose the controller that takes a backup
          name: nova_ha_backup_source
          namespace: null
        - description: List who may connect to each internal port of a control plane's
            host
          name: nova_ha_firewall
          namespace: null
        - description: List the images of which no controller has a copy
          name: nova_ha_lost_images
          namespace: null
        - description: Decide how a control plane goes on without its lost controllers
          name: nova_ha_replacement
          namespace: null
        - description: Sum up a verification in a report without secrets
          name: verification_report
          namespace: null
      lookup:
        - description: Stand for an attribute of another entry of a topology
          name: ref
          namespace: null
      test:
        - description: Whether a file is an export that nobody has edited
          name: unedited_export
          namespace: null
    release_date: '2027-01-02'
