---
- name: Restart MariaDB, if all members are in the cluster, on {{ galera_turn }}
  plumbline.cloud.galera_member:
    state: restarted
    size: "{{ galera_members | length }}"
    timeout: "{{ galera_start_timeout }}"
