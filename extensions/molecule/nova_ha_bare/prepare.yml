---
- name: Add the user of a Debian cloud image
  hosts: test_hosts
  gather_facts: false
  tasks:
    - name: Add it
      ansible.builtin.user:
        name: debian
        password: "*"

    - name: Let it log in
      ansible.builtin.copy:
        src: /root/.ssh/authorized_keys
        remote_src: true
        dest: /home/debian/.ssh/
        mode: "0644"
        directory_mode: "0755"

    - name: Let it use sudo
      ansible.builtin.copy:
        content: "debian ALL=(ALL) NOPASSWD: ALL\n"
        dest: /etc/sudoers.d/debian
        mode: "0440"
