---
_nova_compute_fake: "{{ nova_compute_virt_type == 'fake' }}"
# nova-compute brings libvirt and the QEMU of the host's own architecture, which can also emulate.
_nova_compute_hypervisor: >-
  {{ ['nova-compute', 'genisoimage', 'openssh-server'] + (['qemu-system-modules-spice'] if nova_ha_console_protocol == 'spice' else []) }}
_nova_compute_packages: "{{ ['nova-common'] + ([] if _nova_compute_fake else _nova_compute_hypervisor) }}"
_nova_compute_address: "{{ nova_ha_layout.address[inventory_hostname] }}"
# Only the enabled protocol reads it, but Nova insists on a URL for both.
_nova_compute_console: "{{ nova_ha_layout.console_url | default('http://127.0.0.1/', true) }}"
_nova_compute_reserved_mb: "{{ 3072 + 1536 * nova_ha_layout.workers[inventory_hostname] if inventory_hostname in nova_ha_controllers else 512 }}"
_nova_compute_patches:
  - /usr/local/lib/plumbline/plumbline_config_drive.py
  - /usr/local/lib/plumbline/plumbline_operations.py
_nova_compute_config:
  DEFAULT:
    compute_driver: "{{ 'fake.FakeDriverWithoutFakeNodes' if _nova_compute_fake else 'libvirt.LibvirtDriver' }}"
    cpu_allocation_ratio: "{{ nova_compute_cpu_allocation_ratio }}"
    ram_allocation_ratio: "{{ nova_compute_ram_allocation_ratio }}"
    reserved_host_memory_mb: "{{ _nova_compute_reserved_mb if nova_compute_reserved_memory_mb is none else nova_compute_reserved_memory_mb }}"
  libvirt:
    virt_type: "{{ 'qemu' if _nova_compute_fake else nova_compute_virt_type }}"
    live_migration_scheme: tls
    live_migration_with_native_tls: true
    live_migration_inbound_addr: "{{ _nova_compute_address }}"
    live_migration_permit_auto_converge: true
  vnc:
    enabled: "{{ nova_ha_console_protocol == 'novnc' }}"
    server_listen: "{{ _nova_compute_address }}"
    server_proxyclient_address: "{{ _nova_compute_address }}"
    novncproxy_base_url: "{{ _nova_compute_console }}"
  spice:
    enabled: "{{ nova_ha_console_protocol == 'spice' }}"
    server_listen: "{{ _nova_compute_address }}"
    server_proxyclient_address: "{{ _nova_compute_address }}"
    html5proxy_base_url: "{{ _nova_compute_console }}"
