---
- name: Check the settings
  ansible.builtin.import_tasks: validate.yml

- name: Stop the timers that are turned off
  plumbline.cloud.systemd_units:
    absent: "{{ _nova_timers_jobs | reject('in', _nova_timers_wanted) | map('regex_replace', '$', '.timer') | list }}"
  when: _nova_timers_wanted | length < _nova_timers_jobs | length

- name: Write the timers and what they run
  plumbline.cloud.host_files:
    files: "{{ _nova_timers_programs + _nova_timers_unit_files }}"

- name: Run the timers
  plumbline.cloud.systemd_units:
    units: "{{ _nova_timers_units }}"
    refresh: true
