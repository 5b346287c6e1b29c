---
# The hypervisor is the client, as it can reach the virtual IPs and is never crashed.
- name: Boot a server through the virtual IP
  hosts: compute1
  gather_facts: false
  vars:
    consoles:
      novnc: {request: {os-getVNCConsole: {type: novnc}}, page: ":6080/vnc_lite.html", greeting: RFB}
      spice: {request: {os-getSPICEConsole: {type: spice-html5}}, page: ":6082/spice_auto.html", greeting: REDQ}
  module_defaults:
    ansible.builtin.uri:
      ca_path: "{{ test_ca }}"
      timeout: 120
  tasks:
    - name: Make what a server needs
      ansible.builtin.import_tasks: tasks/stock.yml

    - name: Boot the first server
      ansible.builtin.import_tasks: tasks/boot.yml
      vars: {server: first, expected: [first]}

    - name: Log in
      ansible.builtin.import_tasks: tasks/token.yml

    - name: Read the hypervisor's id
      ansible.builtin.slurp:
        src: /var/lib/nova/compute_id
      register: provider

    - name: Ask Placement about the hypervisor
      ansible.builtin.uri:
        url: "{{ test_public }}:8778/resource_providers/{{ provider.content | b64decode | trim }}/inventories"
        headers: {X-Auth-Token: "{{ login.x_subject_token }}"}
      register: placement

    - name: Ask for a console
      ansible.builtin.uri:
        url: "{{ test_public }}:8774/v2.1/servers/{{ booted.server.id }}/action"
        method: POST
        headers: {X-Auth-Token: "{{ login.x_subject_token }}"}
        body_format: json
        body: "{{ consoles[nova_ha_console_protocol].request }}"
      register: console

    - name: Open its page
      ansible.builtin.uri:
        url: "{{ console.json.console.url }}"

    - name: Expect the guest to answer in a console session
      ansible.builtin.script:
        cmd: open_console.py {{ console.json.console.url | quote }} {{ test_ca }}
        executable: python3
      register: session
      changed_when: false
      failed_when: consoles[nova_ha_console_protocol].greeting not in session.stdout
      when: nova_compute_virt_type != 'fake'

    - name: Expect the example's settings
      ansible.builtin.assert:
        that:
          - placement.json.inventories.VCPU.allocation_ratio == 4.0
          - placement.json.inventories.MEMORY_MB.allocation_ratio == 1.0
          - console.json.console.url is match(test_public ~ consoles[nova_ha_console_protocol].page)

- name: Look for what must not be exposed
  hosts: nova_controllers
  gather_facts: false
  tasks:
    - name: List the listening sockets
      ansible.builtin.command: ss --listening --tcp --numeric --no-header
      register: sockets
      changed_when: false

    - name: Expect only SSH outside loopback, the internal network and the virtual IPs
      ansible.builtin.assert:
        that: sockets.stdout_lines | map('split') | map(attribute=3) | reject('match', allowed) | list == []
      vars:
        allowed: '(127\.|\[::1\]|10\.77\.1\.|10\.77\.0\.10:|.*:22$)'
