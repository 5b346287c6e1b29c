---
# ansible-playbook plumbline.cloud.nova_controller_hosts plumbline.cloud.nova_controller_ha -e @controllers.yml
- name: Build the hosts of a Nova control plane
  hosts: "{{ topology_hosts | default('localhost') }}"
  connection: local
  gather_facts: false
  vars:
    # Only private names: a play's variables would outrank the user's inventory.
    _name: "{{ nova_hosts_name | default('nova') }}"
    _state: "{{ nova_hosts_state | default('present') }}"
    _count: "{{ nova_hosts_count | default(3) }}"
    _networks: "{{ nova_ha_networks | plumbline.cloud.vip_networks(nova_ha_vips) }}"
    _directory: "{{ '.' | realpath if ansible_connection == 'local' else '' }}"
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [topology_, nova_hosts_]

    - name: Check that nothing is missing
      ansible.builtin.assert:
        that: _missing | length == 0
        fail_msg: "Set {{ _missing | join(', ') }}."
        quiet: true
      vars:
        _required:
          - nova_ha_networks
          - nova_ha_vips
          - nova_hosts_image
          - nova_hosts_flavor
          - nova_hosts_key_name
          - nova_hosts_external_network
        _missing: "{{ _required | difference(query('ansible.builtin.varnames', '^nova_')) | sort }}"

    - name: Check that the hosts can form a majority
      ansible.builtin.assert:
        that: _count | string in ['3', '5', '7']
        fail_msg: nova_hosts_count must be 3, 5 or 7.
        quiet: true

    - name: Make the cloud match the hosts
      plumbline.cloud.topology:
        name: "{{ _name }}"
        resources: "{{ lookup('ansible.builtin.template', 'nova_controller_hosts.yml.j2') | from_yaml }}"
        state: "{{ _state }}"
        timeout: "{{ nova_hosts_timeout | default(600) }}"
        cloud: "{{ cloud | default(omit) }}"
        region_name: "{{ topology_region | default(omit) }}"
        auth: "{{ {'project_name': topology_project} if topology_project is defined else omit }}"
        chdir: "{{ _directory | default(omit, true) }}"
      register: nova_hosts_result

    - name: Add the hosts to the inventory
      ansible.builtin.add_host:
        name: "{{ item.key }}"
        groups: [nova_controllers, nova_built_hosts]
        ansible_host: "{{ nova_hosts_result.resources.floating_ip[item.key].floating_ip_address }}"
        ansible_user: "{{ nova_hosts_user | default('debian') }}"
        ansible_ssh_extra_args: -o StrictHostKeyChecking=accept-new
      loop: "{{ nova_hosts_result.resources.server | default({}) | dict2items }}"
      loop_control:
        label: "{{ item.key }}"
      when: not (ansible_check_mode and item.key in _unbuilt)
      vars:
        _unbuilt: "{{ nova_hosts_result.changes | rejectattr('action', 'eq', 'update') | map(attribute='name') | list }}"
      changed_when: false

- name: Wait for the hosts to finish booting
  hosts: "{{ groups['nova_built_hosts'] | default(['!all']) }}"
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Wait for SSH
      ansible.builtin.wait_for_connection:
        timeout: "{{ nova_hosts_timeout | default(600) }}"
      when: not ansible_check_mode

    - name: Wait for cloud-init, which may still hold the package manager
      ansible.builtin.command:
        cmd: cloud-init status --wait
        removes: /run/cloud-init/enabled
      become: true
      register: nova_hosts_boot
      changed_when: false
      failed_when: nova_hosts_boot.rc not in [0, 2] # 2 is success with warnings
      when: not ansible_check_mode
