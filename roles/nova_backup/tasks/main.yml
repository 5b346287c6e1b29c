---
- name: Read each controller's health
  plumbline.cloud.nova_health_info:
  register: _nova_backup_found
  ignore_unreachable: true
  failed_when: false  # Another controller will do.

- name: Refuse what cannot give a backup
  ansible.builtin.fail:
    msg: "{{ _nova_backup_problem }}"
  when: _nova_backup_problem is truthy
  run_once: true  # noqa: run-once[task]
  vars:
    _nova_backup_problem: >-
      {%- if (nova_ha_existing | default({})).database | default(none) is not none -%}
        The database is one of nova_ha_existing. Back it up with its own tools, as the runbook says.
      {%- elif not nova_backup_dir -%}
        nova_backup_dir is empty. Name the directory to keep backups in.
      {%- elif nova_backup_host and nova_backup_host not in ansible_play_hosts -%}
        nova_backup_host is {{ nova_backup_host }}, but the controllers are {{ ansible_play_hosts | join(', ') }}.
      {%- elif nova_backup_copy and not nova_backup_host -%}
        nova_backup_copy needs nova_backup_host, the controller that has the copy.
      {%- elif not _nova_backup_source -%}
        No controller that can be reached is in step with the database's cluster. See nova_controller_status.
      {%- endif -%}

- name: Take and fetch the backup on one controller
  when: inventory_hostname == _nova_backup_source
  any_errors_fatal: true
  block:
    - name: Copy the databases and keys, and link the images
      plumbline.cloud.nova_backup:
        state: staged
        image_directory: "{{ glance_image_directory | default(omit) }}"
        name: "{{ nova_backup_copy | default(omit, true) }}"
      register: _nova_backup_staged

    - name: Fetch and check the backup
      plumbline.cloud.nova_backup_fetch:
        src: "{{ _nova_backup_staged.directory | default(omit, true) }}"
        dest: "{{ nova_backup_dir }}"
      register: _nova_backup_fetched
  always:
    - name: Clear away what this run has staged
      plumbline.cloud.nova_backup:
        state: unstaged
        name: "{{ _nova_backup_staged.directory | basename }}"
      when: _nova_backup_staged.directory | default(none) is truthy

# On all, so that the status knows it whichever is down.
- name: Note that the cloud has a whole backup
  plumbline.cloud.nova_backup:
    state: fetched
  ignore_unreachable: true
  when:
    - _nova_backup_found.health is defined and not nova_backup_copy
    - hostvars[_nova_backup_source]._nova_backup_fetched.missing_images | default(none) == []

- name: Tell the result
  when: _nova_backup_fetched.size is defined
  block:
    - name: Say where the backup is
      ansible.builtin.debug:
        msg: >-
          {{ _nova_backup_fetched.path }} holds the databases, the keys and {{ _nova_backup_fetched.images }} images,
          in {{ _nova_backup_fetched.size | human_readable }}. A restore also needs the inventory and the secrets.
          {% if _nova_backup_fetched.images_elsewhere %}The data of {{ _nova_backup_fetched.images_elsewhere }} images is in
          another store, which needs a backup of its own.{% endif %}

    - name: Fail if an image's data is not in it
      ansible.builtin.fail:
        msg: >-
          The backup can be restored, but lacks the data of {{ _nova_backup_fetched.missing_images | join(', ') }}, which is missing or
          damaged on {{ inventory_hostname }}. Move a damaged file out of the images' directory, and the host fetches another
          controller's. Delete an image that no controller has.
      when: _nova_backup_fetched.missing_images | length > 0
