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

    - name: Write a clouds.yaml for clients outside the hosts
      ansible.builtin.copy:
        content: "{{ {'clouds': {'ha': test_cloud | combine(public, recursive=true)}} | to_nice_json }}"
        dest: "{{ test_directory }}/clouds.yaml"
        mode: "0600"
      vars:
        public:
          auth: {auth_url: "{{ test_public }}:5000/v3"}
          cacert: "{{ test_directory }}/vip.pem"
          interface: public
