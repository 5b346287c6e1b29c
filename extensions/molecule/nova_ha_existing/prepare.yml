---
- name: Provide the relations, behind virtual IPs of their own
  hosts: ctl3
  gather_facts: false
  vars_files: [../../../playbooks/vars/nova_ha.yml]
  vars:
    nova_ha_controllers: [ctl3]
    nova_ha_existing: {}
    nova_ha_vips: [10.77.0.20, 10.77.1.20]
    nova_ha_firewall_trusted: [10.77.1.11, 10.77.1.12]
    virtual_ip_router_id: 52
  roles:
    - plumbline.cloud.nova_host
  tasks:
    - name: Fetch the authority of the database and the queue
      ansible.builtin.fetch:
        src: /etc/plumbline/tls/ca.pem
        dest: "{{ test_directory }}/relations.pem"
        flat: true

    - name: Deploy them, with accounts for Nova on other hosts
      ansible.builtin.include_role:
        name: plumbline.cloud.{{ relation }}
      loop: "{{ _nova_ha_clusters + ['keystone', 'placement', 'glance', 'neutron'] }}"
      loop_control:
        loop_var: relation
      vars:
        galera_users: >-
          {{ nova_ha_layout | plumbline.cloud.nova_ha_database_users(nova_ha_secrets)
             | map('combine', {'hosts': ['10.77.1.%']}) | list }}
        rabbitmq_users:
          - {name: openstack, password: "{{ nova_ha_secrets.queue }}"}
          - {name: nova, password: "{{ nova_ha_secrets.queue }}", vhost: shared/nova}

    - name: Register them
      ansible.builtin.include_role:
        name: plumbline.cloud.keystone
        tasks_from: register

    # This host runs no Nova, and the controllers would refuse to take over the endpoints of one.
    - name: Take Nova out of the catalog
      plumbline.cloud.catalog_service:
        cloud: "{{ test_cloud | combine({'cacert': '/etc/ssl/plumbline-ca.pem'}) }}"
        name: nova
        type: compute
        state: absent
