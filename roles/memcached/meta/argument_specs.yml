---
argument_specs:
  main:
    short_description: Run memcached on an internal address
    description:
      - Run memcached on an internal address.
      - The role's README has the details.
    options: &options
      memcached_address:
        description: This host's IPv4 address on the internal network.
        type: str
        required: true
      memcached_port:
        description: The TCP port.
        type: int
        default: 11211
      memcached_memory_mb:
        description: The cache's size in MiB.
        type: int
        default: 256
      memcached_max_connections:
        description: The most client connections.
        type: int
        default: 4096
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
