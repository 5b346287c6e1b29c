---
- name: Forget the lost hypervisors, now that the APIs answer
  ansible.builtin.include_tasks: hypervisors.yml
  when: not _nova_replace_plan.serves and not ansible_check_mode

- name: Forget the lost controllers' services
  when:
    - inventory_hostname == nova_ha_layout.survivors | first
    - _nova_replace_plan.serves or not ansible_check_mode
  module_defaults:
    group/plumbline.cloud.openstack:
      cloud: "{{ _nova_ha_nova.cloud }}"
      auth:
        password: "{{ nova_ha_secrets.nova }}"
  block:
    - name: List Nova's services
      plumbline.cloud.compute_service_info:
      register: _nova_replace_services

    # Not by the lost hosts' names, which a rerun no longer knows.
    - name: Delete the conductors and schedulers that are down and on no controller
      plumbline.cloud.compute_service:
        host: "{{ item.host }}"
        binary: "{{ item.binary }}"
        state: absent
      loop: >-
        {{ _nova_replace_services.compute_services | selectattr('binary', 'in', ['nova-conductor', 'nova-scheduler'])
           | selectattr('state', 'eq', 'down') | rejectattr('host', 'in', _nova_replace_kept) | list }}
      loop_control:
        label: "{{ item.binary }} on {{ item.host }}"
      vars:
        _nova_replace_kept: >-
          {{ nova_ha_controllers | difference(nova_ha_layout.forgotten) | map('extract', nova_ha_layout.roster.controllers, 'nodename') | list }}

- name: Have Pacemaker forget them
  plumbline.cloud.pacemaker_members:
    members: "{{ nova_ha_controllers }}"
  when: nova_ha_vip_manager == 'pacemaker' and inventory_hostname == nova_ha_layout.survivors | first and not ansible_check_mode

- name: Ask the controllers which images they lack
  plumbline.cloud.nova_health_info:
  when: nova_replace_force | bool and inventory_hostname in nova_ha_controllers and not ansible_check_mode
  register: _nova_replace_deployed

- name: Wait until every controller does its share
  ansible.builtin.include_role:
    name: plumbline.cloud.nova_status
    tasks_from: await
  vars:
    nova_status_awaited: ["{{ inventory_hostname }}"]
    nova_status_members: "{{ nova_ha_controllers | length if nova_ha_controllers | length > 2 and not nova_ha_layout.absent else 0 }}"
    # Images that were lost with the host would be waited for in vain.
    nova_status_await_images: "{{ _nova_replace_lost_images | length == 0 }}"
    nova_status_await_timeout: "{{ nova_replace_timeout }}"
  when: inventory_hostname in nova_ha_controllers and not ansible_check_mode

- name: Repeat what may be lost
  ansible.builtin.debug:
    msg: "{{ _nova_replace_plan.losses }}"
  run_once: true  # noqa: run-once[task]
  when: _nova_replace_plan.losses | length > 0 and not ansible_check_mode

- name: Name the images that are lost
  ansible.builtin.debug:
    msg: >-
      No controller that is up has the data of the images {{ _nova_replace_lost_images | join(', ') }}, so their downloads fail.
      plumbline.cloud.nova_controller_status tells when the other images have all their copies.
  run_once: true  # noqa: run-once[task]
  when: _nova_replace_lost_images | length > 0
