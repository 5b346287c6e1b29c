---
- name: Configure Corosync
  plumbline.cloud.host_files:
    files:
      - {path: /etc/corosync/authkey, content: "{{ virtual_ip_cluster_key | string | hash('sha512') }}", mode: "0400", secret: true}
      - {path: /etc/corosync/corosync.conf, content: "{{ lookup('ansible.builtin.template', 'corosync.conf.j2') }}"}
  register: virtual_ip_configured

# Pacemaker requires Corosync, so systemd restarts it too.
- name: Start or restart Corosync and Pacemaker
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    # A new cluster has no resources yet.
    virtual_ip_rejoined: >-
      found=$(cibadmin --query) && case $found in *haproxy-clone*) crm_resource --resource haproxy-clone --locate | grep -qwF "$0" ;; esac
    running_units_timeout: 180
    running_units_awaited: "{{ virtual_ip_absent }}"
    running_units_wanted:
      - name: corosync
        files: [/etc/corosync/corosync.conf, /etc/corosync/authkey]
        # With a new key the first member finds no majority, and the others must follow all the same.
        ready: "{{ [] if 'write /etc/corosync/authkey' in virtual_ip_configured.changes else ['sh', '-c', virtual_ip_rejoined, inventory_hostname] }}"
      - name: pacemaker

- name: Make Pacemaker's resources match
  plumbline.cloud.pacemaker_resources:
    configuration: "{{ lookup('ansible.builtin.template', 'resources.xml.j2') }}"
  when:
    - inventory_hostname == virtual_ip_members | select('in', ansible_play_hosts) | first
    - not ansible_check_mode or not (virtual_ip_configured is changed or _running_units_found is changed)
