---
# Galera needs nothing here, as it keeps no list of members that are down. Its role starts it from the survivors.
- name: Have RabbitMQ forget them
  plumbline.cloud.rabbitmq_survivor:
    state: forgotten
    nodes: "{{ _nova_replace_addresses | map('regex_replace', '^', 'rabbit@') | list }}"
  when: inventory_hostname == _nova_replace_plan.queue_host

- name: Empty a RabbitMQ that has no majority, so that it starts anew
  plumbline.cloud.rabbitmq_survivor:
    state: emptied
  when: _nova_replace_is_survivor and _nova_replace_plan.empties_queue

- name: Have OVN forget them
  plumbline.cloud.ovn_survivor:
    state: forgotten
    lost: "{{ _nova_replace_addresses }}"
  when: inventory_hostname == _nova_replace_plan.ovn_host and not _nova_replace_plan.ovn_founder

- name: Make new clusters of an OVN that has no majority
  when: _nova_replace_plan.ovn_founder is truthy
  block:
    # They would take the new clusters for stale members of the former. The deployment that follows starts them
    # once it has rebuilt OVN, and until then the guests' flows stay as they are.
    - name: Stop OVN's clients
      plumbline.cloud.systemd_units:
        state: stopped
        units:
          - name: ovn-northd
          - name: ovn-controller
          - name: neutron-api
          - name: neutron-rpc-server
          - name: neutron-periodic-workers
          - name: neutron-ovn-maintenance-worker
          - name: neutron-ovn-metadata-agent

    - name: Set the other survivors' databases aside
      plumbline.cloud.ovn_survivor:
        state: emptied
      when: _nova_replace_is_survivor and inventory_hostname != _nova_replace_plan.ovn_founder

    - name: Make empty clusters on one survivor
      plumbline.cloud.ovn_survivor:
        state: alone
        address: "{{ nova_ha_layout.address[inventory_hostname] }}"
      when: inventory_hostname == _nova_replace_plan.ovn_founder
