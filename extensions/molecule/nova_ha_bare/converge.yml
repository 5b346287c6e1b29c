---
- name: Deploy the control plane through sudo
  ansible.builtin.import_playbook: plumbline.cloud.nova_controller_ha
  vars:
    ansible_user: debian
