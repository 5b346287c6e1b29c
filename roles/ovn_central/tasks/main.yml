---
- name: Prepare the host
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_host
  when: _nova_host_ready is undefined

- name: Deploy OVN's databases
  any_errors_fatal: true
  block:
    - name: Install OVN
      plumbline.cloud.debian_packages:
        names: [ovn-central]

    # They replace the package's units of the same names, which would start databases outside the cluster.
    - name: Write the servers' settings and units
      plumbline.cloud.host_files:
        files:
          - path: /etc/ovn/plumbline-nb.json
            content: "{{ lookup('ansible.builtin.template', 'database.yml.j2', template_vars={'short': 'nb'}) | from_yaml | to_nice_json }}"
          - path: /etc/ovn/plumbline-sb.json
            content: "{{ lookup('ansible.builtin.template', 'database.yml.j2', template_vars={'short': 'sb'}) | from_yaml | to_nice_json }}"
          - path: /etc/systemd/system/ovn-ovsdb-server-nb.service
            content: "{{ lookup('ansible.builtin.template', 'database.service.j2', template_vars={'short': 'nb'}) }}"
          - path: /etc/systemd/system/ovn-ovsdb-server-sb.service
            content: "{{ lookup('ansible.builtin.template', 'database.service.j2', template_vars={'short': 'sb'}) }}"
          - path: /etc/systemd/system/ovn-northd.service
            content: "{{ lookup('ansible.builtin.template', 'ovn-northd.service.j2') }}"

    - name: Ask each member for its databases
      plumbline.cloud.ovn_databases_info:
      register: _ovn_central_found

    - name: Create the databases that are missing
      plumbline.cloud.ovn_databases:
        name: "{{ inventory_hostname }}"
        members: "{{ nova_ha_layout.members.internal }}"
        found: "{{ dict(_ovn_central_present | zip(_ovn_central_present | map('extract', hostvars, ['_ovn_central_found', 'databases']))) }}"

    - name: Run the databases and ovn-northd
      ansible.builtin.include_role:
        name: plumbline.cloud.running_units
      vars:
        running_units_timeout: 180
        running_units_awaited: "{{ nova_ha_layout.absent }}"
        running_units_wanted:
          - name: ovn-ovsdb-server-nb
            files: [/etc/ovn/plumbline-nb.json]
            ready: [ovsdb-client, --timeout=10, wait, "unix:/run/ovn/ovnnb_db.sock", OVN_Northbound, connected]
          - name: ovn-ovsdb-server-sb
            files: [/etc/ovn/plumbline-sb.json]
            ready: [ovsdb-client, --timeout=10, wait, "unix:/run/ovn/ovnsb_db.sock", OVN_Southbound, connected]
          - name: ovn-northd
