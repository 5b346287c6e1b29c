---
# Deploys examples/nova-ha on the containers of tests/hosts. `make test-ha` runs it and sets PLUMBLINE_HOSTS_DIRECTORY.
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
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory/settings.yml
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
  check_sequence: [destroy, create, check, destroy]
  destroy_sequence: [destroy]
