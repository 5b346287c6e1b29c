---
# ansible-playbook plumbline.cloud.nova_controller_maintain -i hosts.yml -e @secrets.yml
- name: Look for controllers
  ansible.builtin.import_playbook: plays/find_controllers.yml

- name: Find the hosts that are due
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  pre_tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [nova_ha_, nova_maintain_]
  roles:
    - plumbline.cloud.nova_ha
  tasks:
    - name: Survey the hosts
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_maintain
        tasks_from: survey

# A host that an interrupted run left out of service comes first, and hypervisors never get ahead of the controllers.
- name: Maintain one host at a time
  hosts: >-
    {{ (groups['nova_maintain_interrupted'] | default([])
        + (groups['nova_controllers'] | default([]) + groups['nova_computes'] | default([]))
          | select('in', groups['nova_maintain_due'] | default([])) | list) or ['!all'] }}
  serial: 1
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - plumbline.cloud.nova_maintain
