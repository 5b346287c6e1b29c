---
# A container has its machine's clock.
- name: Run a time daemon on a host that has no other
  when:
    - not ansible_facts.cluster_host.is_container
    - ansible_facts.cluster_host.time_daemons | difference(['systemd-timesyncd']) == []
  block:
    - name: Install systemd-timesyncd
      plumbline.cloud.debian_packages:
        names: [systemd-timesyncd]

    - name: Name the time servers
      plumbline.cloud.host_files:
        files:
          - path: /etc/systemd/timesyncd.conf.d/plumbline.conf
            state: "{{ 'file' if nova_ha_time_servers else 'absent' }}"
            content: |
              # Managed by the role plumbline.cloud.nova_host.
              [Time]
              NTP={{ (nova_ha_time_servers | join(' ')).split() | join(' ') }}

    - name: Run systemd-timesyncd
      plumbline.cloud.systemd_units:
        units: [{name: systemd-timesyncd, files: [/etc/systemd/timesyncd.conf.d/plumbline.conf]}]
        refresh: true

- name: Note the time
  ansible.builtin.set_fact:
    _nova_host_asked: "{{ now(utc=true).timestamp() }}"
  run_once: true  # noqa: run-once[task]

# With a controller's among them, even if --limit leaves all out.
- name: Read the clocks
  plumbline.cloud.cluster_host_facts:
  delegate_to: "{{ item }}"
  delegate_facts: true
  loop: "{{ [inventory_hostname] + ([nova_ha_layout.authority_host] | difference(ansible_play_hosts) if inventory_hostname == ansible_play_hosts[0] else []) }}"

# The readings are also apart by as long as it took to ask for them.
- name: Compare the clocks
  ansible.builtin.assert:
    that: _nova_host_spread | float <= now(utc=true).timestamp() - _nova_host_asked | float + _nova_host_clock_tolerance
    fail_msg: >-
      The clock of {{ (_nova_host_clocks | last).nodename }} is about {{ _nova_host_spread | float | round | int }} s ahead of that of
      {{ (_nova_host_clocks | first).nodename }}. Tokens and Nova's view of its hosts need them to agree. See `timedatectl` on both.
    quiet: true
  run_once: true  # noqa: run-once[task]
  vars:
    _nova_host_clocks: >-
      {{ (ansible_play_hosts + [nova_ha_layout.authority_host]) | map('extract', hostvars, ['ansible_facts', 'cluster_host']) | sort(attribute='time') }}
    _nova_host_spread: "{{ (_nova_host_clocks | last).time - (_nova_host_clocks | first).time }}"
