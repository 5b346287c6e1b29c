---
argument_specs:
  main:
    short_description: Run a MariaDB Galera cluster with one elected writer
    description:
      - Run a MariaDB Galera cluster with one elected writer.
      - The role's README has the details.
    options: &options
      galera_members:
        description: The inventory name of each member, with its IPv4 address on the internal network. An odd number,
          all in the play.
        type: dict
        required: true
      galera_cluster_name:
        description: Members with different names refuse each other.
        type: str
        default: plumbline
      galera_port:
        description: The port for clients.
        type: int
        default: 3306
      galera_health_port:
        description: The HTTP port on which a member tells routers whether it is the writer.
        type: int
        default: 9200
      galera_metrics_listener:
        description: The ADDRESS:PORT of this member's Prometheus endpoint, which asks for no login. If empty, there is none.
        type: str
        default: ""
      galera_databases:
        description: Databases to create. None is ever dropped.
        type: list
        elements: str
        default: []
      galera_users:
        description: Accounts to create or correct.
        type: list
        elements: dict
        default: []
        options:
          name:
            description: The user's name.
            type: str
            required: true
          password:
            description: The user's password.
            type: str
            required: true
            no_log: true
          databases:
            description: The databases on which the user has all privileges, and no others.
            type: list
            elements: str
            required: true
          hosts:
            description: Addresses or MariaDB host patterns the user connects from. By default the members' addresses.
            type: list
            elements: str
      galera_max_connections:
        description: The most client connections a member accepts.
        type: int
        default: 1024
      galera_buffer_pool_size:
        description: InnoDB's cache.
        type: str
        default: 256M
      galera_suspect_seconds:
        description: Seconds of silence after which the others drop a member.
        type: int
        default: 2
      galera_absent:
        description: Members that are known to be down. While there is one, restarts for new settings are left for a later run.
        type: list
        elements: str
        default: []
      galera_forgotten:
        description: Members that will never return with their data. The cluster may start without them, and loses what only they had.
        type: list
        elements: str
        default: []
      galera_handover_seconds:
        description: Seconds that clients get to leave a writer before it restarts. Keep it above their connection
          recycle time.
        type: int
        default: 15
      galera_start_timeout:
        description: Seconds a member may take to start and copy the data.
        type: int
        default: 900
      galera_settings:
        description: Further server options, by name.
        type: dict
        default: {}
      galera_tls:
        description: Whether clients and members must use TLS, with the certificate of the role C(plumbline.cloud.internal_tls).
        type: bool
        default: false
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
