---
- name: Install MariaDB
  ansible.builtin.include_role:
    name: plumbline.cloud.debian_packages
  vars:
    debian_packages_names: [mariadb-server, mariadb-backup, python3-pymysql, socat]

- name: Create the directories
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: ["{{ galera_programs }}", "{{ galera_override | dirname }}"]

- name: Copy the programs
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: "{{ galera_programs }}/{{ item }}"
    mode: "0644"
  loop: [accounts.py, agent.py, member.py]
  register: galera_copied
  diff: false

- name: Keep a new member from joining before its data has been compared
  ansible.builtin.command:
    argv: [touch, "{{ galera_hold }}"]
    creates: "{{ galera_config }}"

- name: Configure MariaDB and the agent
  ansible.builtin.template:
    src: "{{ item.src }}"
    dest: "{{ item.dest }}"
    mode: "0644"
  loop:
    - {src: mariadb-override.conf.j2, dest: "{{ galera_override }}"}
    - {src: galera.cnf.j2, dest: "{{ galera_config }}"}
    - {src: galera-agent.service.j2, dest: /etc/systemd/system/galera-agent.service}
  loop_control:
    label: "{{ item.dest }}"

# MariaDB looks the name up, which for a dynamic user would take libnss-systemd.
- name: Add the agent's user
  ansible.builtin.user:
    name: galera_agent
    system: true
    home: /nonexistent
    create_home: false
    shell: /usr/sbin/nologin
