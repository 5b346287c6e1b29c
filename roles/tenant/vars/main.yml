---
tenant_live_credentials: >-
  {{ tenant_credentials | rejectattr('state', 'defined') | list
     + tenant_credentials | selectattr('state', 'defined') | selectattr('state', 'equalto', 'present') | list }}

# Offboarding. All of these follow from what its tasks register.
tenant_network_kinds: "{{ ['router', 'subnet', 'network'] if tenant_network | bool else [] }}"
tenant_foreign_contents: >-
  {{ tenant_held.contents | rejectattr('kind', 'in', tenant_network_kinds) | list
     + tenant_held.contents | selectattr('kind', 'in', tenant_network_kinds) | rejectattr('name', 'equalto', tenant_name | string) | list }}
tenant_project_entry:
  project:
    name: "{{ tenant_found.projects[0].id }}"
    skip_regions: "{{ tenant_skip_regions }}"
    state: absent
tenant_network_options:
  name: "{{ tenant_name }}"
  project: "{{ tenant_found.projects[0].id }}"
  state: absent
tenant_network_entries:
  - router: "{{ tenant_network_options }}"
  - subnet: "{{ tenant_network_options }}"
  - network: "{{ tenant_network_options }}"
tenant_teardown: "{{ [tenant_project_entry] + (tenant_network_entries if tenant_network | bool else []) }}"

# The ids of the role assignments, memberships and application credentials that go with each.
tenant_lost_with_project: "{{ tenant_plan.changes | map(attribute='losses', default=[]) | flatten | map(attribute='id') | list }}"
tenant_lost_with_user: "{{ tenant_user_plan.changes | map(attribute='losses', default=[]) | flatten | map(attribute='id') | list }}"
tenant_lost_with_groups: >-
  {{ tenant_group_results.results | default([]) | map(attribute='changes', default=[]) | flatten
     | map(attribute='losses', default=[]) | flatten | map(attribute='id') | list }}
