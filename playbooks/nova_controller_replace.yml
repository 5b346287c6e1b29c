---
# ansible-playbook plumbline.cloud.nova_controller_replace -i hosts.yml -e @secrets.yml -e nova_replace_hosts=ctl3
- name: Look for controllers
  ansible.builtin.import_playbook: plays/find_controllers.yml

- name: Find out which hosts are lost
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [nova_ha_, nova_replace_]

    - name: Check the names
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_replace
        tasks_from: validate

- name: Refuse bad input before any host changes
  ansible.builtin.import_playbook: plays/check_input.yml

- name: Forget the lost hosts
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - plumbline.cloud.nova_replace

# It also records the new roster. Until then a rerun finds the same hosts lost, and from then on it only deploys.
- name: Deploy the hosts of the inventory
  ansible.builtin.import_playbook: nova_controller_ha.yml
  # Check mode cannot look into clusters that it has not started. localhost has no plan.
  when: not ansible_check_mode or _nova_replace_plan.serves | default(true)

- name: Finish the replacement
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  any_errors_fatal: true
  roles:
    - plumbline.cloud.nova_ha
  tasks:
    - name: Wait for the controllers, and clear the lists of services
      ansible.builtin.include_role:
        name: plumbline.cloud.nova_replace
        tasks_from: finish
