---
- name: Read each host's health
  plumbline.cloud.nova_health_info:
  register: _nova_status_found
  ignore_unreachable: true
  failed_when: false  # The report names the host and the cause.

- name: Note the time
  ansible.builtin.set_fact:
    _nova_status_asked: "{{ now().timestamp() }}"
  run_once: true  # noqa: run-once[task]

# In a quick task of its own, as the readings are apart by as long as it takes.
- name: Read the clocks
  plumbline.cloud.cluster_host_facts:
  register: _nova_status_clock
  ignore_unreachable: true
  failed_when: false
  when: _nova_status_found.health is defined

- name: Judge the cloud
  plumbline.cloud.nova_status_report:
    controllers: "{{ nova_ha_controllers | default(groups['nova_controllers']) }}"
    hypervisors: "{{ groups['nova_computes'] | default([]) | select('in', ansible_play_hosts_all) | list }}"
    results: "{{ dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars) | map(attribute='_nova_status_found'))) }}"
    virtual_ips: "{{ nova_ha_vips }}"
    clocks: >-
      {{ dict(ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, '_nova_status_clock')
                                       | map(attribute='ansible_facts.cluster_host.time', default=0))) }}
    clock_window: "{{ now().timestamp() - _nova_status_asked | float }}"
    backup_days: "{{ nova_status_backup_days }}"
    show: "{{ _nova_status_publishes | default(false) }}"
    file: "{{ nova_status_file if _nova_status_publishes | default(false) and nova_status_file else omit }}"
  run_once: true  # noqa: run-once[task]
  register: nova_status_report
