---
- name: Configure keepalived
  ansible.builtin.template:
    src: keepalived.conf.j2
    dest: /etc/keepalived/keepalived.conf
    mode: "0644"

# A holder that stops says so, and another member takes over at once.
- name: Start or restart keepalived
  ansible.builtin.include_role:
    name: plumbline.cloud.unit_state
    tasks_from: apply
  vars:
    # It can hold the addresses after two good checks and three missed adverts.
    unit_state_settle: sleep {{ 3 + 4 * virtual_ip_advert_seconds | float }}
    unit_state_units:
      keepalived: [/etc/keepalived/keepalived.conf]
