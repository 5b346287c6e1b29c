---
argument_specs:
  main:
    short_description: Admit only the given sources to some ports, and never touch SSH
    description: It has a table of nftables to itself, and leaves all other ports and tables alone.
    options:
      firewall_rules:
        description: The guarded ports. Where rules overlap, a source that one of them names is admitted.
        type: list
        elements: dict
        default: []
        options:
          name:
            description: What listens there.
            type: str
            required: true
          address:
            description: The IPv4 address that it listens on.
            type: str
            required: true
          protocol:
            description: The protocol.
            type: str
            choices: [tcp, udp]
            required: true
          ports:
            description: Ports, or ranges such as V(5900-5999).
            type: list
            elements: str
            required: true
          sources:
            description: The IPv4 addresses and networks to admit.
            type: list
            elements: str
            required: true
      firewall_trusted:
        description: IPv4 addresses and networks to admit to every guarded port.
        type: list
        elements: str
        default: []
      firewall_blocked:
        description: IPv4 addresses and networks from which everything but SSH is dropped.
        type: list
        elements: str
        default: []
      firewall_enabled:
        description: If false, the table is removed.
        type: bool
        default: true
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: {}
