---
- name: Configure keepalived
  plumbline.cloud.host_files:
    files: [{path: /etc/keepalived/keepalived.conf, content: "{{ lookup('ansible.builtin.template', 'keepalived.conf.j2') }}"}]

# A holder that stops says so, and another member takes over at once.
- name: Start or restart keepalived
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_wanted:
      - name: keepalived
        files: [/etc/keepalived/keepalived.conf]
        # It can hold the addresses after three missed adverts.
        ready: [sleep, "{{ 1 + 4 * virtual_ip_advert_seconds | float }}"]
