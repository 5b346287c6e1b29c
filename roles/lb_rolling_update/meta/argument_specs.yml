---
argument_specs:
  main:
    short_description: Update a host while its member of an Octavia pool is drained
    description:
      - Drains this host's member, runs your tasks and their handlers, restores the former weight and waits for the member.
      - A host whose tasks fail stays drained. The former weight is kept on the member, so a later run restores it.
    options:
      lb_rolling_update_pool:
        description: The name or id of the pool.
        type: str
        required: true
      lb_rolling_update_tasks:
        description: The file of tasks to run on the drained host. A relative path starts at the playbook's directory.
        type: str
        required: true
      lb_rolling_update_member:
        description: The name or id of this host's member.
        type: str
        default: "{{ inventory_hostname }}"
      lb_rolling_update_load_balancer:
        description: The pool's load balancer, where several have a pool of that name.
        type: str
      lb_rolling_update_cloud:
        description: The name of a cloud in C(clouds.yaml), or such an entry itself. Without it the modules choose as usual.
        type: raw
      lb_rolling_update_delegate:
        description: The host that talks to the cloud.
        type: str
        default: localhost
      lb_rolling_update_drain_seconds:
        description: Seconds that open connections get to finish before your tasks start.
        type: int
        default: 5
      lb_rolling_update_timeout:
        description: Seconds allowed for each change of weight, and again for the member to be ready.
        type: int
        default: 180
      lb_rolling_update_unready_statuses:
        description: The operating statuses that the role waits out after restoring the weight.
        type: list
        elements: str
        default: [DRAINING, ERROR]
