---
- name: Refuse a database that is not ours
  ansible.builtin.assert:
    that: "'database' in nova_ha_layout.ours"
    fail_msg: The database is one of nova_ha_existing. Restore it with its own tools, as the runbook says.
    quiet: true
  run_once: true  # noqa: run-once[task]

- name: Read what each host has
  plumbline.cloud.nova_restore_info:
    image_directory: "{{ glance_image_directory | default(omit) }}"
  register: _nova_restore_asked

- name: Check every file of the backup, and whether it belongs here
  plumbline.cloud.nova_restore_plan:
    src: "{{ nova_restore_from }}"
    hosts: "{{ dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, ['_nova_restore_asked', 'found']))) }}"
    controllers: "{{ nova_ha_controllers }}"
    hypervisors: "{{ groups['nova_computes'] | default([]) }}"
    databases: "{{ nova_ha_layout.databases.values() | flatten }}"
    image_directory: "{{ hostvars[_nova_restore_loader].glance_image_directory | default(glance_image_directory) | default(omit) }}"
    credential_fingerprint: >-
      {{ nova_ha_secrets.keystone_credentials | plumbline.cloud.fernet_key | hash('sha256') if 'keystone' in nova_ha_layout.ours else omit }}
    despite: "{{ _nova_restore_despite }}"
  run_once: true  # noqa: run-once[task]
  register: nova_restore_plan

- name: Say what will be lost
  ansible.builtin.debug:
    msg: "{{ [_nova_restore_resumed if nova_restore_plan.is_loaded else _nova_restore_undone] + nova_restore_plan.losses }}"
  vars:
    _nova_restore_undone: All that has changed since {{ nova_restore_plan.backup.time }} will be undone.
    _nova_restore_resumed: >-
      An interrupted run has loaded this backup, and users may have worked since, so this run only deploys. To load it again,
      delete /var/lib/plumbline/loaded on {{ _nova_restore_loader }}.
  run_once: true  # noqa: run-once[task]
