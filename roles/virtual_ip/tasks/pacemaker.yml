---
- name: Write Corosync's key
  ansible.builtin.copy:
    content: "{{ virtual_ip_cluster_key | string | hash('sha512') }}"
    dest: /etc/corosync/authkey
    mode: "0400"
  diff: false
  no_log: true
  register: virtual_ip_keyed

- name: Configure Corosync and describe the resources
  ansible.builtin.template:
    src: "{{ item | basename }}.j2"
    dest: "{{ item }}"
    mode: "0644"
  loop: [/etc/corosync/corosync.conf, "{{ virtual_ip_programs }}/resources.xml"]
  register: virtual_ip_described

- name: Copy the program that applies the resources
  ansible.builtin.copy:
    src: resources.py
    dest: "{{ virtual_ip_programs }}/resources.py"
    mode: "0644"
  diff: false

# Pacemaker requires Corosync, so systemd restarts it too.
- name: Start or restart Corosync and Pacemaker
  ansible.builtin.include_role:
    name: plumbline.cloud.unit_state
    tasks_from: apply
  vars:
    # With a new key the first member finds no majority, and the others must follow all the same.
    unit_state_settle: >-
      for second in $(seq 60); do crm_resource --resource haproxy-clone --locate | grep -qwF {{ inventory_hostname | quote }} && exit;
      sleep 1; done; echo Pacemaker does not run HAProxy here after a minute. >&2; exit {{ 0 if virtual_ip_keyed is changed else 1 }}
    unit_state_units:
      corosync: [/etc/corosync/corosync.conf, /etc/corosync/authkey]
      pacemaker: []

- name: Make Pacemaker's resources match
  ansible.builtin.command: >-
    python3 {{ virtual_ip_programs }}/resources.py {{ virtual_ip_programs }}/resources.xml {{ '--check' if ansible_check_mode else '' }}
  register: virtual_ip_resources
  changed_when: virtual_ip_resources.stdout | length > 0
  check_mode: false
  when:
    - inventory_hostname == virtual_ip_members | select('in', ansible_play_hosts) | first
    - not ansible_check_mode or (virtual_ip_described is not changed and unit_state_found.pacemaker == 'current')
