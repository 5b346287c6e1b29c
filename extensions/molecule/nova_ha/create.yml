---
- name: Create the hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Boot them
      ansible.builtin.import_tasks: tasks/hosts.yml
      vars:
        hosts_command: up {{ '--bare' if test_bare | default(false) else '' }}

    - name: Make a certificate for the virtual IPs
      ansible.builtin.command:
        cmd: >-
          openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj /CN=vip
          -addext subjectAltName=IP:10.77.0.10,IP:10.77.1.10,IP:10.77.0.20,IP:10.77.1.20
          -addext keyUsage=digitalSignature,keyCertSign
          -keyout vip.key -out vip.pem
        chdir: "{{ test_directory }}"
        creates: vip.pem

    - name: Describe the deployment to the checks in tests/controller
      ansible.builtin.copy:
        content: "{{ test_descriptions[item] | to_nice_json }}"
        dest: "{{ test_directory }}/{{ item }}"
        mode: "0600"
      loop: [clouds.yaml, scenario.json]
