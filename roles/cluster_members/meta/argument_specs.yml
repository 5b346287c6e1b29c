---
argument_specs:
  main:
    short_description: Refuse a member list that cannot form a cluster
    description:
      - Refuse a member list that cannot form a cluster.
      - The role's README has the details.
    options:
      cluster_members_addresses:
        description: The inventory name of each member, with its IPv4 address.
        type: dict
        required: true
      cluster_members_variable:
        description: The variable that messages name.
        type: str
        required: true
      cluster_members_odd:
        description: Whether the number of members must be odd.
        type: bool
        default: true
      cluster_members_identity:
        description: What the other members know this one by, which cannot change while it runs.
        type: dict
        default: {}
        options:
          unit:
            description: The member's systemd unit.
            type: str
          file:
            description: Its settings. A file that no role of this collection wrote is not compared.
            type: str
          lines:
            description: The lines that the file must keep.
            type: list
            elements: str
