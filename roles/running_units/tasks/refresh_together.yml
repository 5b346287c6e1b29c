---
- name: Refresh the stale units of one host
  plumbline.cloud.systemd_units: &refresh
    units: "{{ running_units_wanted }}"
    refresh: true
    timeout: "{{ running_units_timeout }}"
    idle_timeout: "{{ running_units_idle_timeout }}"
  run_once: true  # noqa: run-once[task]

- name: Refresh those of the others
  plumbline.cloud.systemd_units: *refresh
