---
- name: Refuse a database that is not ours
  ansible.builtin.assert:
    that: "'database' in nova_ha_layout.ours"
    fail_msg: The database is one of nova_ha_existing. Restore it with its own tools, as the runbook says.
    quiet: true
  run_once: true  # noqa: run-once[task]

- name: Check every file of the backup, and whether it belongs here
  ansible.builtin.import_tasks: plan.yml
  vars:
    _nova_restore_verifies: true

- name: Leave out no hypervisor that is up
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_ha
    tasks_from: left_out
  when: "'absent_hypervisors' in _nova_restore_despite"

- name: Say what will be lost
  ansible.builtin.debug:
    msg: "{{ [_nova_restore_resumed if nova_restore_plan.is_loaded else _nova_restore_undone] + nova_restore_plan.losses }}"
  vars:
    _nova_restore_undone: All that has changed since {{ nova_restore_plan.backup.time }} will be undone.
    _nova_restore_resumed: >-
      An interrupted run has loaded this backup, and users may have worked since, so this run only deploys. To load it again,
      delete /var/lib/plumbline/loaded on {{ _nova_restore_loader }}.
  run_once: true  # noqa: run-once[task]
