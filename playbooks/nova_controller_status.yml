---
# ansible-playbook plumbline.cloud.nova_controller_status -i hosts.yml
- name: Look for controllers
  ansible.builtin.import_playbook: plays/find_controllers.yml

- name: Tell the state of the cloud
  hosts: nova_controllers:nova_computes
  gather_facts: false
  become: true
  strategy: linear  # run_once depends on it.
  pre_tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [nova_status_]
      run_once: true  # noqa: run-once[task]
  roles:
    - plumbline.cloud.nova_status
