---
- name: Ask each member for its state
  ansible.builtin.command: python3 {{ galera_programs }}/member.py report
  register: galera_report
  changed_when: false
  check_mode: false

- name: Start the cluster or complete it
  when: galera_reports.values() | rejectattr('primary') | list | length > 0 or galera_reports.values() | map(attribute='view') | unique | length > 1
  vars:
    galera_reports: >-
      {{ dict(galera_present | zip(galera_present | map('extract', hostvars, ['galera_report', 'stdout']) | map('from_json'))) }}
    galera_cold: "{{ galera_reports.values() | selectattr('primary') | list | length == 0 }}"
  block:
    - name: Refuse to guess which member has the newest data
      ansible.builtin.fail:
        msg: >-
          No member is in a running cluster, and {{ galera_members | difference(galera_present) | join(', ') }} may have
          the newest data but is unreachable or not in this play. Bring every member back and run this again.
      when: galera_cold and galera_present | length < galera_members | length

    - name: Report the members that would be started
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }} is not in the cluster."
      changed_when: true
      when: ansible_check_mode and not galera_reports[inventory_hostname].primary

    - name: Compare the members' data
      when: not ansible_check_mode
      block:
        - name: Stop the members outside the cluster and read how far their data goes
          ansible.builtin.command: python3 {{ galera_programs }}/member.py position {{ '--cold' if galera_cold else '' }}
          register: galera_position
          changed_when: false

        - name: Hold the stopped members, so that a refusal outlasts a reboot
          ansible.builtin.copy:
            content: ""
            dest: "{{ galera_hold }}"
            mode: "0644"
          when: not (galera_position.stdout | from_json).primary

        - name: Choose the member that starts the cluster
          ansible.builtin.set_fact:
            galera_first: >-
              {{ dict(galera_present | zip(galera_present | map('extract', hostvars, ['galera_position', 'stdout']) | map('from_json')))
                 | plumbline.cloud.galera_first_member }}

- name: Release the member, which has nothing to lose by joining
  ansible.builtin.file:
    path: "{{ galera_hold }}"
    state: absent

- name: Start the members in a safe order
  when: galera_position is not skipped
  block:
    - name: Start the cluster from the newest data
      ansible.builtin.command: python3 {{ galera_programs }}/member.py bootstrap
      changed_when: true
      when: galera_first == inventory_hostname

    - name: Join the cluster
      ansible.builtin.command: python3 {{ galera_programs }}/member.py join --timeout {{ galera_start_timeout | int }}
      changed_when: true
      # A member can copy its data to one other at a time.
      throttle: 1
      when: galera_first != inventory_hostname and not (galera_position.stdout | from_json).primary
