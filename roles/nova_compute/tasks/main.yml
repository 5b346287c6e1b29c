---
- name: Check the settings
  ansible.builtin.import_tasks: validate.yml

- name: Install Nova
  ansible.builtin.import_tasks: install.yml

- name: Run libvirt
  when: not _nova_compute_fake
  block:
    # Packages are installed without their own reloads, and D-Bus shuts out polkit's user until it knows it.
    - name: Tell D-Bus about new users
      ansible.builtin.shell:  # noqa: command-instead-of-module
        cmd: if systemctl --quiet is-active dbus; then systemctl reload dbus; fi
      changed_when: false

    - name: See whether libvirt is installed
      ansible.builtin.stat:
        path: /usr/lib/systemd/system/libvirtd.socket
      register: _nova_compute_libvirt
      when: ansible_check_mode

    - name: Start libvirt
      ansible.builtin.systemd_service:
        name: libvirtd.socket
        state: started
        enabled: true
      when: not ansible_check_mode or _nova_compute_libvirt.stat.exists

# A file of its own lets a controller be a hypervisor too, as nova-compute must have no database settings.
- name: Run nova-compute
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: nova
    openstack_service_packages: "{{ _nova_compute_packages }}"
    openstack_service_config_file: /etc/nova/nova-compute.conf
    openstack_service_config: "{{ _nova_ha_nova_config | combine(_nova_compute_config, recursive=true) }}"
    openstack_service_units:
      - name: nova-compute
        program: nova-compute
        waits_for: "{{ [nova_ha_layout.urls.keystone.internal, nova_ha_layout.urls.placement.internal] | select | list }}"

- name: Note the name that Nova knows this host by
  ansible.builtin.set_fact:
    _nova_compute_name: >-
      {{ (nova_compute_overrides | plumbline.cloud.oslo_overrides).DEFAULT.host | default(ansible_facts.nodename) }}

- name: Wait for the hypervisors to register
  when: not ansible_check_mode
  run_once: true  # noqa: run-once[task]
  vars:
    _nova_compute_unmapped: "{{ _nova_compute_names | difference(_nova_compute_discovery.stdout | default('') | split) }}"
  block:
    # Now, as a failure empties ansible_play_hosts.
    - name: List the hypervisors
      ansible.builtin.set_fact:
        _nova_compute_names: "{{ ansible_play_hosts | map('extract', hostvars, '_nova_compute_name') | list }}"

    - name: Map the hypervisors to their cell
      ansible.builtin.shell:
        cmd: nova-manage cell_v2 discover_hosts --verbose && nova-manage cell_v2 list_hosts
      delegate_to: "{{ nova_ha_controllers | first }}"
      register: _nova_compute_discovery
      changed_when: "'Creating host mapping' in _nova_compute_discovery.stdout"
      until: _nova_compute_unmapped | length == 0
      retries: 30
      delay: 2
  rescue:
    - name: Name the hypervisors that are missing
      ansible.builtin.fail:
        msg: Nova does not know {{ _nova_compute_unmapped | join(', ') }}. Look for the cause in `journalctl -u nova-compute` there.
