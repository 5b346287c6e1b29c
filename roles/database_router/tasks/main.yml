---
- name: Check the input
  ansible.builtin.import_tasks: validate.yml

- name: Install HAProxy
  plumbline.cloud.debian_packages:
    names: [haproxy]

- name: Configure the router
  plumbline.cloud.host_files:
    files:
      - path: /etc/haproxy/database-router.cfg
        content: "{{ lookup('ansible.builtin.template', 'database-router.cfg.j2') }}"
        validate: [haproxy, -c, -f]
      - path: /etc/systemd/system/database-router.service
        content: "{{ lookup('ansible.builtin.file', 'database-router.service', rstrip=false) }}"

- name: Run the router
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_wanted: [{name: database-router, files: [/etc/haproxy/database-router.cfg], reloads: true}]

# The server speaks first, and its greeting names the authentication method.
- name: Wait for the writer to answer through the router
  ansible.builtin.wait_for:
    host: 127.0.0.1
    port: "{{ database_router_port }}"
    search_regex: MariaDB
    timeout: 120
    msg: No Galera member says that it is the writer on port {{ database_router_health_port }}.
  when: not ansible_check_mode
