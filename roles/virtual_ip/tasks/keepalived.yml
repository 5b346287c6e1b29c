---
- name: Configure keepalived
  plumbline.cloud.host_files:
    files: [{path: /etc/keepalived/keepalived.conf, content: "{{ lookup('ansible.builtin.template', 'keepalived.conf.j2') }}"}]

- name: Find the members that run keepalived
  ansible.builtin.systemd_service:
    name: keepalived
  register: _virtual_ip_keepalived

# A holder that stops says so, and another member takes over at once.
- name: Restart keepalived where its settings have changed
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  when: _virtual_ip_keepalived.status.ActiveState | default('') == 'active'
  vars:
    running_units_wanted: &keepalived
      - name: keepalived
        files: [/etc/keepalived/keepalived.conf]
        # It can hold the addresses after three missed adverts.
        ready: [sleep, "{{ 1 + 4 * virtual_ip_advert_seconds | float }}"]

# Only now, as a member at a new address would claim the addresses while the holder sends it no adverts.
- name: Start keepalived on the others
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  when: _virtual_ip_keepalived.status.ActiveState | default('') != 'active'
  vars:
    running_units_wanted: *keepalived
