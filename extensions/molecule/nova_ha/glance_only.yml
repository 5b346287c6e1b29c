---
- name: Run only Glance's role
  hosts: nova_controllers
  gather_facts: false
  any_errors_fatal: true
  roles:
    - plumbline.cloud.glance
