---
- name: Use the cloud
  ansible.builtin.import_playbook: verify_use.yml

- name: Look for wrong answers
  ansible.builtin.import_playbook: verify_answers.yml

- name: Change nova.conf by hand and by a setting
  ansible.builtin.import_playbook: verify_changes.yml

- name: Look for secrets, as a crash can lose the journal
  ansible.builtin.import_playbook: verify_secrets.yml

- name: Crash hosts
  ansible.builtin.import_playbook: verify_crashes.yml

- name: Look for secrets in the errors that the crashes caused
  ansible.builtin.import_playbook: verify_secrets.yml
