---
_nova_timers_library: /usr/local/lib/plumbline
# The address makes one controller do what all could.
# Not 1, as systemd also applies a job's SuccessExitStatus to its condition.
_nova_timers_on_the_holder: >-
  /bin/sh -c 'ip -oneline address show to {{ (nova_ha_layout.frontends | selectattr('name', 'eq', 'nova-metadata') | first).addresses[0] }}/32
  | grep -q . || exit 99'
# Rows are removed after the day's copies have been made.
_nova_timers_jobs:
  nova-backup:
    wanted: "{{ 'database' in nova_ha_layout.ours and nova_timers_backups_kept | int > 0 }}"
    does: Copy the databases and keys
    schedule: "{{ nova_timers_backup_schedule }}"
    user: root
    command: >-
      /usr/bin/python3 -B {{ _nova_timers_library }}/nova_backup.py --keep {{ nova_timers_backups_kept | int }} --image-directory
      {{ glance_image_directory | default('/var/lib/glance/images') | replace('%', '%%') | replace('$', '$$') | to_json(ensure_ascii=false) }}
    on_each_host: true
  nova-archive:
    wanted: "{{ nova_timers_archive_days | int > 0 }}"
    does: Move Nova's deleted rows to its archive
    schedule: "*-*-* 03:30"
    user: nova
    command: >-
      /bin/sh -c 'exec nova-manage db archive_deleted_rows --all-cells --until-complete --task-log --sleep 1 --verbose
      --before "$$(date --utc --date=-{{ nova_timers_archive_days | int }}days +%%FT%%T)"'
    also_succeeds: 1  # some rows were archived
  nova-purge:
    wanted: "{{ nova_timers_purge_days | int > 0 }}"
    does: Purge old rows from Nova's archive
    schedule: "*-*-* 04:30"
    user: nova
    command: >-
      /bin/sh -c 'exec nova-manage db purge --all-cells --verbose
      --before "$$(date --utc --date=-{{ nova_timers_purge_days | int }}days +%%FT%%T)"'
    also_succeeds: 3  # there were none
  # It keeps each image's own row, so that nobody can reuse the id for other data.
  glance-purge:
    wanted: "{{ 'glance' in nova_ha_layout.ours and nova_timers_purge_days | int > 0 }}"
    does: Purge Glance's deleted rows
    schedule: "*-*-* 04:45"
    user: glance
    command: >-
      /usr/bin/glance-manage --config-file /etc/glance/glance-api.conf db purge --age_in_days {{ nova_timers_purge_days | int }} --max_rows -1
_nova_timers_wanted: "{{ _nova_timers_jobs | dict2items | selectattr('value.wanted') | map(attribute='key') | list }}"

# The timer runs the code of the playbook nova_controller_backup.
_nova_timers_programs: >-
  {%- set files = [{'path': _nova_timers_library ~ '/nova_backup.py', 'content': lookup('ansible.builtin.file', 'nova_backup.py', rstrip=false)}] -%}
  {%- for name in ['database.py', 'layout.py', 'places.py', 'snapshot.py'] -%}
    {%- set text = lookup('ansible.builtin.file', role_path ~ '/../../plugins/module_utils/_backup/' ~ name, rstrip=false) -%}
    {%- set _ = files.append({'path': _nova_timers_library ~ '/plumbline_backup/' ~ name, 'content': text}) -%}
  {%- endfor -%}
  {{ files }}
_nova_timers_unit_files: >-
  {%- set files = [] -%}
  {%- for name, job in _nova_timers_jobs.items() -%}
    {%- for kind in ['service', 'timer'] -%}
      {%- set text = lookup('ansible.builtin.template', 'job.' ~ kind ~ '.j2', template_vars={'job': job}) -%}
      {%- set _ = files.append({'path': '/etc/systemd/system/' ~ name ~ '.' ~ kind, 'content': text, 'state': 'file' if job.wanted else 'absent'}) -%}
    {%- endfor -%}
  {%- endfor -%}
  {{ files }}
_nova_timers_units: >-
  {%- set units = [] -%}
  {%- for name in _nova_timers_wanted -%}
    {%- set _ = units.append({'name': name ~ '.timer', 'files': ['/etc/systemd/system/' ~ name ~ '.timer', '/etc/systemd/system/' ~ name ~ '.service']}) -%}
  {%- endfor -%}
  {{ units }}
