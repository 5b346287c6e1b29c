---
- name: Look at what the role built
  hosts: localhost
  gather_facts: false
  tasks:
    - name: List the web servers
      plumbline.cloud.server_info:
        name: molecule-web*
      register: web

    - name: List the floating IPs
      plumbline.cloud.floating_ip_info:
      register: public

    - name: Check that the servers run apart with a volume each, behind two addresses
      ansible.builtin.assert:
        that:
          - web.servers | map(attribute='host_id') | unique | length == 2
          - web.servers | map(attribute='attached_volumes') | map('length') | list == [1, 1]
          - web.servers | map(attribute='access_ipv4') | sort == ['10.0.0.101', '10.0.0.102']
          - public.floating_ips | selectattr('port_id') | list | length == 2

    - name: Shrink the stack
      ansible.builtin.include_role:
        name: plumbline.cloud.web_stack
      vars:
        web_stack_servers: 1
        web_stack_bastion: false
        web_stack_allow_data_loss: true

    - name: Check that only what is no longer wanted went
      vars:
        deleted: "{{ web_stack_result.changes | selectattr('action', 'eq', 'delete') }}"
      ansible.builtin.assert:
        that:
          - deleted | selectattr('kind', 'eq', 'server') | map(attribute='name') | sort == ['molecule-bastion', 'molecule-web2']
          - deleted | selectattr('kind', 'eq', 'volume') | map(attribute='name') | list == ['molecule-data2']
          - deleted | selectattr('kind', 'eq', 'floating_ip') | list | length == 1
