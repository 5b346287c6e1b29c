---
# ansible-playbook plumbline.cloud.nova_controller_backup -i hosts.yml -e nova_backup_dir=/srv/backups
- name: Look for controllers
  ansible.builtin.import_playbook: plays/find_controllers.yml

- name: Back the cloud up
  hosts: nova_controllers
  gather_facts: false
  become: true
  strategy: linear  # run_once depends on it.
  pre_tasks:
    - name: Check the variables
      plumbline.cloud.playbook_variables:
        prefixes: [nova_backup_]
      run_once: true  # noqa: run-once[task]
  roles:
    - plumbline.cloud.nova_backup
