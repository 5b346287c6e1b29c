---
- name: Prepare the host
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_host
  when: _nova_host_ready is undefined

- name: Install Open vSwitch and OVN
  plumbline.cloud.debian_packages:
    names: [openvswitch-switch, ovn-host]

- name: Have the provider networks' links come up with the chassis
  plumbline.cloud.host_files:
    files:
      - path: /etc/systemd/system/ovn-controller.service.d/plumbline.conf
        content: "{{ lookup('ansible.builtin.template', 'ovn-controller.conf.j2') }}"

- name: Run Open vSwitch
  plumbline.cloud.systemd_units:
    units: [{name: openvswitch-switch}]

- name: Make it a chassis
  plumbline.cloud.ovn_chassis:
    settings: "{{ _ovn_chassis_settings }}"
    providers: "{{ nova_ha_provider_networks }}"
    datapath: "{{ ovn_chassis_datapath }}"

- name: Run ovn-controller
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_timeout: 120
    running_units_wanted:
      - name: ovn-host
      - name: ovn-controller
        ready: [sh, -c, "ovn-appctl -T5 -t ovn-controller connection-status | grep -qx connected"]

- name: Run the metadata agent
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: neutron
    openstack_service_packages: [haproxy, neutron-common, sudo]
    openstack_service_config_file: /etc/neutron/plumbline-metadata-agent.conf
    openstack_service_config: "{{ _ovn_chassis_metadata }}"
    openstack_service_overrides: "{{ ovn_chassis_metadata_overrides }}"
    openstack_service_in_turn: false
    openstack_service_units:
      - name: neutron-ovn-metadata-agent
        program: neutron-ovn-metadata-agent
        notifies: false
        as_root: true
        # The proxies run as neutron and must write to its socket. It ignores metadata_proxy_socket_mode.
        umask: "0007"
