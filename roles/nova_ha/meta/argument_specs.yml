---
argument_specs:
  main:
    short_description: Check the settings that the roles of a Nova control plane share
    description:
      - Reads the hosts' addresses, refuses bad input and sets the fact C(nova_ha_layout). It changes no host.
      - Give these variables the same values on every controller and hypervisor.
    options:
      nova_ha_controllers:
        description: The inventory names of the controllers.
        type: list
        elements: str
        default: "{{ groups['nova_controllers'] | default([]) }}"
      nova_ha_networks:
        description:
          - IPv4 networks in CIDR form under the keys C(internal), C(public), C(admin), C(database), C(memcache) and C(tunnel).
          - One that is left out is the internal one.
        type: dict
        required: true
      nova_ha_vips:
        description: One free address in each of the public, internal and admin networks, as a list or with spaces between.
        type: raw
        required: true
      nova_ha_secrets:
        description: Passwords and keys by name. The role names those that are missing.
        type: dict
        default: {}
        no_log: true
      nova_ha_existing:
        description: The relations that exist already. The others are deployed on the controllers.
        type: dict
        default: {}
        options:
          database:
            description: A MySQL service that holds the databases and their users.
            type: dict
            options:
              server:
                description: C(HOST) or C(HOST:PORT), such as a router on each controller's loopback.
                type: str
                required: true
              ca: &ca
                description: The authorities of its certificate, as PEM text. With them it is reached over TLS.
                type: str
          queue:
            description: A RabbitMQ cluster.
            type: dict
            options:
              servers: &servers
                description: Each as C(HOST) or C(HOST:PORT).
                type: list
                elements: str
                required: true
              user:
                description: By default V(openstack).
                type: str
              vhost:
                description: By default V(/).
                type: str
              ca: *ca
              quorum_queues:
                description: Whether the virtual host's queues are quorum queues, as they are by default.
                type: bool
          memcached:
            description: Memcached servers.
            type: dict
            options:
              servers: *servers
          keystone:
            description: A Keystone.
            type: dict
            options:
              url:
                description: Its internal URL.
                type: str
                required: true
              public_url:
                description: Its public URL, if that differs.
                type: str
              register:
                description: Whether to make the services' users and catalog entries, as is the default.
                type: bool
              admin_user:
                description: Who registers them. By default V(admin).
                type: str
              admin_project:
                description: By default V(admin).
                type: str
              admin_domain:
                description: By default V(Default).
                type: str
              service_project:
                description: The project of the services' users. By default V(service).
                type: str
              user_suffix:
                description: Follows the name of each service's user, as in C(nova-east), for a Keystone that regions share.
                type: str
              service_domain:
                description: By default V(Default).
                type: str
          placement: &cataloged
            description: The service exists. V({}) finds it in the catalog.
            type: dict
            options:
              url:
                description: A URL to use in place of the catalog's.
                type: str
          glance: *cataloged
          neutron: *cataloged
      nova_ha_region:
        description: The region of the endpoints that are registered and used.
        type: str
        default: RegionOne
      nova_ha_hostnames:
        description: Names to register in place of the virtual IPs. They must resolve to them.
        type: dict
        default: {}
        options:
          public: &hostname
            description: The name for this interface.
            type: str
          internal: *hostname
          admin: *hostname
      nova_ha_tls:
        description: With a certificate and a key, every virtual IP speaks TLS.
        type: dict
        default: {}
        options:
          certificate:
            description: The certificate and its chain as PEM text. It must cover each virtual IP or its host name.
            type: str
          key:
            description: Its key as PEM text.
            type: str
            no_log: true
          ca:
            description: The authorities that the services trust, as PEM text. By default those of the system.
            type: str
      nova_ha_vip_manager:
        description: What moves the virtual IPs.
        type: str
        choices: [keepalived, pacemaker]
        default: keepalived
      nova_ha_package_origin:
        description:
          - V(distro), or a further apt source with C(uris), C(suites), C(components) and C(signed_by).
          - Installed packages are never upgraded.
        type: raw
        default: distro
      nova_ha_worker_multiplier:
        description: Workers of each service for each CPU, and at least one. Without it, two for each CPU and at most four.
        type: float
      nova_ha_threads:
        description: Threads in each API worker, apart from Keystone's, which have one.
        type: int
        default: 16
      nova_ha_network_manager:
        description: Nova has no other network manager left.
        type: str
        choices: [Neutron, neutron]
        default: Neutron
      nova_ha_console_protocol:
        description: The console proxy to run, which hypervisors are set up for.
        type: str
        choices: [novnc, spice, none]
        default: novnc
      nova_ha_console_proxy_address:
        description: The host in console URLs. V(local) means the public virtual IP or its name.
        type: str
        default: local
      nova_ha_use_internal_endpoints:
        description: Whether Nova uses Cinder's internal endpoint. It prefers those of other services anyway.
        type: bool
        default: false
      nova_ha_network_backend:
        description: V(ovn) deploys OVN. With V(agents), Neutron uses ML2 for Open vSwitch and you deploy its agents.
        type: str
        choices: [ovn, agents]
        default: ovn
      nova_ha_provider_networks:
        description:
          - Each physical network's name, with the hypervisors' interface to it. The interface must have no address.
          - A hypervisor may give another interface, an Open vSwitch bridge of its own, or null if it has no link to it.
        type: dict
        default: {}
      nova_ha_firewall:
        description: Whether to admit only the hosts that need them to the internal ports.
        type: bool
        default: true
      nova_ha_firewall_trusted:
        description: Further IPv4 addresses and networks to admit to those ports.
        type: list
        elements: str
        default: []
      nova_ha_dns_servers:
        description: The addresses that OVN's DHCP gives guests on a subnet without its own. By default the first
          controller's resolvers, but for those on loopback.
        type: list
        elements: str
        default: []
      nova_ha_metrics_from:
        description: IPv4 addresses and networks that may read the Prometheus endpoints of the controllers. Without any, there are none.
        type: list
        elements: str
        default: []
      nova_ha_time_servers:
        description: NTP servers for hosts that have no other time daemon than systemd-timesyncd. By default Debian's.
        type: list
        elements: str
        default: []
  left_out:
    short_description: Refuse a limit that leaves out a hypervisor that is up
    description: For runs in which databases start anew. It changes nothing.
    options: {}
