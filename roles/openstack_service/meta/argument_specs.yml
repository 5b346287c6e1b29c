---
argument_specs:
  install:
    short_description: Install a service's packages and check overrides against them
    description: The main entry point does this too. A playbook calls it early, so that a bad override stops the run at its start.
    options: &install
      openstack_service_name:
        description: The OpenStack project, which also names its system user and its package C(python3-NAME).
        type: str
        required: true
      openstack_service_packages:
        description: The Debian packages.
        type: list
        elements: str
        required: true
      openstack_service_overrides:
        description: The user's options by section. They win over the role's own.
        type: raw
        default: {}
        no_log: true
      openstack_service_sample:
        description: The package's sample configuration, which tells whose options the overrides may set. If empty, any.
        type: str
        default: ""
  main:
    short_description: Install, configure and restart one OpenStack service
    description: The service roles include it. It restarts one host at a time, drained first.
    options:
      <<: *install
      openstack_service_config_file:
        description: The configuration file.
        type: str
        default: /etc/{{ openstack_service_name }}/{{ openstack_service_name }}.conf
      openstack_service_config:
        description: Its options by section.
        type: dict
        required: true
        no_log: true
      openstack_service_schema:
        description: The O(plumbline.cloud.openstack_schema#module:steps) that set up its databases.
        type: list
        elements: dict
        default: []
      openstack_service_schema_variables:
        description: Environment variables for those steps.
        type: dict
        default: {}
        no_log: true
      openstack_service_timeout:
        description: Seconds that a unit may take to start, and a host to become healthy.
        type: int
        default: 600
      openstack_service_drain_timeout:
        description: Seconds that a drained host's last requests may take. After that the run ends, and none is cut off.
        type: int
        default: 3600
      openstack_service_reads_host_key:
        description: Whether the service's user may read the key of the host's certificate.
        type: bool
        default: false
      openstack_service_in_turn:
        description: If false, one host restarts first and all the others follow together.
        type: bool
        default: true
      openstack_service_units:
        description: The systemd units. Each has O(openstack_service_units[].wsgi) or O(openstack_service_units[].program).
        type: list
        elements: dict
        required: true
        options:
          name:
            description: The unit's name. A frontend of the same name is drained for its restart.
            type: str
            required: true
          wsgi:
            description: A module that holds C(application), or C(MODULE:FUNCTION) that returns it.
            type: str
          thread_safe:
            description: Whether the application bears threads, as is the default. If not, it gets twice the workers.
            type: bool
          program:
            description: The name of a console script's entry point.
            type: str
          waits_for:
            description: URLs that must answer before the program can start.
            type: list
            elements: str
          patches:
            description: Modules beside the launcher to import after the program.
            type: list
            elements: str
          notifies:
            description: Whether it tells systemd that it is ready, as is the default.
            type: bool
          environment:
            description: Environment variables, none of them secret.
            type: dict
          idle:
            description: A command that succeeds when a restart would interrupt no work.
            type: list
            elements: str
          umask:
            description: The unit's umask. By default systemd's.
            type: str
          as_root:
            description: Whether it runs as root.
            type: bool
          files:
            description: Further files that it reads when it starts.
            type: list
            elements: str
          wanted:
            description: If false, the unit is removed.
            type: bool
