---
# It exists from the first change to a host until the host is back in service.
_nova_maintain_mark: /var/lib/plumbline/maintenance
# Its name sorts after that of the deployment's own settings for this unit, which keep the chassis in OVN.
_nova_maintain_chassis_exit: /run/systemd/system/ovn-controller.service.d/reboot.conf
# base-files has Debian's own version.
_nova_maintain_releases:
  {base-files: 1, mariadb-server: 2, rabbitmq-server: 2, python3-keystone: 1, python3-placement: 1, python3-glance: 1, python3-neutron: 1, python3-nova: 1}
_nova_maintain_is_controller: "{{ inventory_hostname in nova_ha_controllers }}"
_nova_maintain_is_hypervisor: "{{ inventory_hostname in nova_ha_layout.hypervisors }}"
_nova_maintain_is_chassis: "{{ 'ovn-controller' in _nova_maintain_states }}"
_nova_maintain_has_work: >-
  {{ _nova_maintain_pending.changes | length > 0 or nova_maintain_reboot == 'always'
     or (nova_maintain_reboot == 'if_needed' and _nova_maintain_pending.reboot_reasons | length > 0) }}
_nova_maintain_others: "{{ nova_ha_layout.present | reject('eq', inventory_hostname) | list }}"
_nova_maintain_states: "{{ _nova_maintain_before.health.units }}"
# An interrupted run may have stopped this host's.
_nova_maintain_balancers: "{{ _nova_maintain_others + ([inventory_hostname] if _nova_maintain_states.haproxy | default('') == 'active' else []) }}"

# These go on running: guests' traffic and the firewall depend on them. Updating one makes a reboot due.
_nova_maintain_lasting: [libvirtd, ovn-controller, ovs-vswitchd, plumbline-firewall]
# These stop after the services that use them.
_nova_maintain_foundations:
  [haproxy, keepalived, pacemaker, corosync, virtual-ip-witness, database-router, mariadb, galera-agent, rabbitmq-server, memcached,
   ovn-ovsdb-server-nb, ovn-ovsdb-server-sb]
_nova_maintain_listeners: >-
  {{ dict(nova_ha_layout.frontends | map(attribute='name')
          | zip(nova_ha_layout.frontends | map(attribute='port') | map('regex_replace', '^', '127.0.0.1:')))
     | combine({'nova-console': none, 'glance-replicas': nova_ha_layout.address[inventory_hostname] ~ ':' ~ nova_ha_layout.ports.replicas}) }}
# Without the services that a timer starts.
_nova_maintain_units: >-
  {%- set units = [] -%}
  {%- for name in _nova_maintain_states if name not in _nova_maintain_lasting and name ~ '.timer' not in _nova_maintain_states -%}
    {%- set _ = units.append({'name': name, 'listens_at': _nova_maintain_listeners.get(name),
                              'idle': _nova_ha_hypervisor_idle if name == 'nova-compute' else none}) -%}
  {%- endfor -%}
  {{ units }}
