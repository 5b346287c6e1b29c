---
- name: Run the deployment {{ purpose }}
  ansible.builtin.command:
    argv: >-
      {{ ['ansible-playbook', playbook | default(playbook_dir ~ '/nova_only.yml')]
         + ansible_inventory_sources | map('regex_replace', '^', '--inventory=') | list + arguments }}
  environment:
    ANSIBLE_FORCE_COLOR: "false"
  delegate_to: localhost
  register: run
  changed_when: false
  failed_when: (run.rc != 0) != refused | default(false)
