---
all:
  vars:
    test_release: 7689bf5
    test_checks: [upgrade, guards, secrets]
    nova_ha_tls: {}
    # For virt_type qemu that release wants the emulators of all architectures, which the hosts' repository lacks.
    nova_compute_virt_type: kvm
    nova_compute_overrides: {libvirt: {virt_type: qemu}}
