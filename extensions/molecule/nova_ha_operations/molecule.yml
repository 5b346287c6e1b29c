---
# The deployment of nova_ha, with the checks of the playbooks that operate it.
prerun: false
ansible:
  cfg:
    defaults:
      forks: 5
      callback_result_format: yaml
      display_skipped_hosts: false
  executor:
    backend: ansible-playbook
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/../../../examples/nova-ha/hosts.yml
        - --inventory=${PLUMBLINE_HOSTS_DIRECTORY}/inventory.yml
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/../nova_ha/inventory/settings.yml
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory/settings.yml
  playbooks:
    create: ../nova_ha/create.yml
    converge: ../nova_ha/converge.yml
    verify: ../nova_ha/verify.yml
    destroy: ../nova_ha/destroy.yml
scenario:
  test_sequence: [create, converge, verify, destroy]
  destroy_sequence: [destroy]
