---
- name: Check the address
  plumbline.cloud.cluster_member_info:
    name: "{{ inventory_hostname }}"
    members: "{{ {inventory_hostname: memcached_address} }}"
    variable: memcached_address
