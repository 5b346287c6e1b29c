---
- name: Read what each host has
  plumbline.cloud.nova_restore_info:
    image_directory: "{{ glance_image_directory | default(omit) }}"
  register: _nova_restore_asked

- name: Compare the backup with the hosts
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
    verify: "{{ _nova_restore_verifies }}"
  run_once: true  # noqa: run-once[task]
  register: nova_restore_plan
