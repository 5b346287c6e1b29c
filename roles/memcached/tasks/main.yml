---
- name: Check the input
  ansible.builtin.import_tasks: validate.yml

- name: Install memcached
  plumbline.cloud.debian_packages:
    names: [memcached]

- name: Configure memcached
  plumbline.cloud.host_files:
    files:
      - path: /etc/memcached.conf
        content: "{{ lookup('ansible.builtin.template', 'memcached.conf.j2') }}"
      - path: /etc/systemd/system/memcached.service.d/override.conf
        content: "{{ lookup('ansible.builtin.file', 'override.conf', rstrip=false) }}"

- name: Run memcached
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_wanted: [{name: memcached, files: [/etc/memcached.conf, /etc/systemd/system/memcached.service.d/override.conf]}]
