---
argument_specs:
  main:
    short_description: Route this host's database connections to the Galera writer
    description:
      - Route this host's database connections to the Galera writer.
      - The role's README has the details.
    options: &options
      database_router_members:
        description: The name and IPv4 address of each Galera member.
        type: dict
        required: true
      database_router_port:
        description: The port on 127.0.0.1.
        type: int
        default: 3306
      database_router_member_port:
        description: The members' port for clients.
        type: int
        default: 3306
      database_router_health_port:
        description: The members' health port.
        type: int
        default: 9200
      database_router_max_connections:
        description: The most connections from this host.
        type: int
        default: 1024
      database_router_silence_seconds:
        description: Seconds of silence after which the sessions of a member are ended. At least 2.
        type: int
        default: 2
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
