---
- name: Run the tests of nova_ha
  ansible.builtin.import_playbook: ../nova_ha/verify.yml

- name: Do an operator's rarer jobs
  ansible.builtin.import_playbook: verify_operations.yml

- name: Look for secrets in the errors that those caused
  ansible.builtin.import_playbook: ../nova_ha/verify_secrets.yml
