---
- name: Install MariaDB
  plumbline.cloud.debian_packages:
    names: [mariadb-server, mariadb-backup, python3-pymysql, socat]

- name: Ask each member for its state
  plumbline.cloud.galera_member_info:
  register: galera_found

# MariaDB looks the name up, which for a dynamic user would take libnss-systemd.
- name: Add the agent's user
  ansible.builtin.user:
    name: galera_agent
    system: true
    home: /nonexistent
    create_home: false
    shell: /usr/sbin/nologin

- name: Let MariaDB read the host's key
  ansible.builtin.user:
    name: mysql
    groups: [plumbline-tls]
    append: true
  when: galera_tls | bool and not ansible_check_mode

- name: Configure MariaDB and the agent
  plumbline.cloud.host_files:
    # A new member must not join before its data has been compared.
    files: "{{ ([] if galera_found.member.configured else [{'path': galera_hold, 'content': ''}]) + galera_files }}"
  vars:
    galera_files:
      - {path: "{{ galera_programs }}/agent.py", content: "{{ lookup('ansible.builtin.file', 'agent.py', rstrip=false) }}"}
      - {path: "{{ galera_override }}", content: "{{ lookup('ansible.builtin.template', 'mariadb-override.conf.j2') }}"}
      - {path: "{{ galera_config }}", content: "{{ lookup('ansible.builtin.template', 'galera.cnf.j2') }}"}
      - {path: /etc/systemd/system/galera-agent.service, content: "{{ lookup('ansible.builtin.template', 'galera-agent.service.j2') }}"}
      - {path: "{{ galera_programs }}/accounts.py", state: absent}
      - {path: "{{ galera_programs }}/member.py", state: absent}
