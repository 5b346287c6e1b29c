---
argument_specs:
  main:
    short_description: Join a hypervisor to the control plane
    description: The shared settings are those of the role C(plumbline.cloud.nova_ha).
    options: &options
      nova_compute_overrides:
        description: Options for C(nova-compute.conf) by section. Nova must know each.
        type: raw
        default: {}
        no_log: true
      nova_compute_virt_type:
        description: libvirt's type, or V(fake) for Nova's driver that only pretends to run servers.
        type: str
        choices: [kvm, qemu, fake]
        default: kvm
      nova_compute_cpu_allocation_ratio:
        description: Virtual CPUs for each real one. The hypervisor writes it to Placement.
        type: float
        default: 2.0
      nova_compute_ram_allocation_ratio:
        description: Servers' memory for each unit of real memory. The hypervisor writes it to Placement.
        type: float
        default: 0.98
      nova_compute_reserved_memory_mb:
        description: MiB that guests leave to the host. By default 512, and on a controller 3072 and 1536 for each worker.
        type: int
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
  install:
    short_description: Only install Nova and check the overrides against it
    description: The main entry point does this too. A playbook calls it early, so that a bad override stops the run at its start.
    options: *options
