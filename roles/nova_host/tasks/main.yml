---
- name: Keep the clocks in time
  ansible.builtin.import_tasks: clock.yml

- name: Guard the internal ports
  ansible.builtin.include_role:
    name: plumbline.cloud.firewall
  vars:
    firewall_rules: "{{ nova_ha_layout | plumbline.cloud.nova_ha_firewall(inventory_hostname) if nova_ha_firewall | bool else [] }}"
    firewall_trusted: "{{ nova_ha_firewall_trusted }}"
    # A lost controller that comes back would bring old data, and would claim the virtual IPs if its pings were answered.
    firewall_blocked: "{{ nova_ha_layout.roster.retired | reject('in', nova_ha_firewall_trusted) | list if _nova_host_is_controller else [] }}"
    firewall_enabled: "{{ nova_ha_firewall | bool or firewall_blocked | length > 0 }}"

- name: Issue the host's certificate
  ansible.builtin.include_role:
    name: plumbline.cloud.internal_tls
  vars:
    internal_tls_authority_host: "{{ nova_ha_layout.authority_host }}"
    internal_tls_keepers: "{{ nova_ha_controllers }}"
    internal_tls_purposes: >-
      {{ (['controller'] if _nova_host_is_controller else []) + (['hypervisor'] if inventory_hostname in nova_ha_layout.hypervisors else []) }}
    # Services reach every member of the database at their own router's address.
    internal_tls_addresses: >-
      {{ [nova_ha_layout.address[inventory_hostname]]
         + (['127.0.0.1', nova_ha_layout.members.database[inventory_hostname]] if _nova_host_is_controller else []) }}

- name: Install the launchers, the authorities that the services trust, and the roster of the controllers
  plumbline.cloud.host_files:
    files: "{{ _nova_host_files }}"

- name: Note that this is done
  ansible.builtin.set_fact:
    _nova_host_ready: true
