---
# Only private names: a play's variables would outrank the user's inventory.
_topology_name: "{{ topology_name | mandatory('topology_name is not set. Pass a file, as in -e @stack.yml') }}"

# `default` and `is defined` would also swallow a value that uses an undefined variable, and so pick the wrong cloud.
_topology_given: "{{ query('ansible.builtin.varnames', '^(cloud|plan_.+|topology_.+)$') }}"

# Modules start in the playbook's directory, which is inside the collection. The user's files are where the user is.
_topology_directory: "{{ '.' | realpath if ansible_connection | default('local') == 'local' else '' }}"

_topology_pattern: "{{ topology_hosts if 'topology_hosts' in _topology_given else 'localhost' }}"
_topology_is_fleet: "{{ _topology_pattern != 'localhost' }}"

_topology_matched: >-
  {{ query('ansible.builtin.inventory_hostnames', *([_topology_pattern] | flatten)) if _topology_pattern else [] }}
# The lookup cannot read a limit's @file.
_topology_is_limited_away: >-
  {{ ansible_limit is defined and '@' not in ansible_limit
     and not _topology_matched | intersect(query('ansible.builtin.inventory_hostnames', ansible_limit)) }}

# Ansible calls a play with no host a success. Only a slice of an AWX job may find its group empty.
_topology_hosts: >-
  {{ _topology_pattern
     if (_topology_matched and not _topology_is_limited_away)
        or (awx_job_id is defined and _topology_pattern in groups | list)
     else undef(hint='topology_hosts matches no host of the ' ~ ('limit: ' if _topology_matched else 'inventory: ')
                     ~ _topology_pattern) }}

# AWX merges the artifacts of job slices by their names alone, so each slice needs a name of its own.
_topology_slice: "{{ (ansible_play_hosts_all | sort | to_json | hash('sha256'))[:12] }}"

# A slice must not publish its part as the outcome of the whole job. AWX passes no slice number, but it runs the slices
# in a workflow of their own, which has the name of their job template.
_topology_is_awx_slice: >-
  {{ _topology_is_fleet and awx_workflow_job_name is defined
     and awx_workflow_job_name == awx_job_template_name | default(none) }}

# Each slice of an AWX audit publishes the plans of its hosts under a name of its own.
_topology_audit_plans: "{{ query('ansible.builtin.vars', *query('ansible.builtin.varnames', '^drift_plans_')) | combine }}"
