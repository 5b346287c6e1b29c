---
_tenant_live_credentials: >-
  {{ tenant_credentials | rejectattr('state', 'defined') | list
     + tenant_credentials | selectattr('state', 'defined') | selectattr('state', 'equalto', 'present') | list }}
_tenant_exists: "{{ _tenant_found.projects | default([]) | length > 0 }}"
_tenant_project_id: "{{ _tenant_found.projects[0].id }}"

# Validation.
_tenant_placeholder: (known after apply)  # the id that check mode gives a new resource
_tenant_wanted_roles: >-
  {{ (tenant_role_assignments | rejectattr('state', 'defined') | list
      + tenant_role_assignments | selectattr('state', 'defined') | selectattr('state', 'equalto', 'present') | list)
     | map(attribute='role') | list + (tenant_automation_roles if _tenant_live_credentials else []) }}
# An id may be that of a domain's own role, which the listing leaves out.
_tenant_unknown_roles: >-
  {{ _tenant_wanted_roles | map('string') | reject('in', _tenant_roles.roles | map(attribute='name') | list)
     | reject('match', '[0-9a-f]{32}$') | list }}

# Access that no list has. A role assignment's id is ACTOR/ROLE/PROJECT. One that check mode would remove is among the changes.
_tenant_grant_outcomes: "{{ _tenant_grant_results.results | default([]) + _tenant_role_results.results | default([]) }}"
_tenant_listed_grants: >-
  {{ (_tenant_grant_outcomes + _tenant_grant_outcomes | map(attribute='changes', default=[]) | flatten)
     | selectattr('id', 'defined') | map(attribute='id') | list }}
_tenant_unlisted_access: >-
  {% for grant in _tenant_held_grants.resources -%}
  {% set actor = grant.user or grant.group -%}
  {% if [actor.id, grant.role.id, _tenant_project_id] | join('/') not in _tenant_listed_grants -%}
  Role '{{ grant.role.name }}' of {{ 'user' if grant.user else 'group' }} '{{ actor.name }}'.
  {% endif %}{% endfor -%}
  {% for one in _tenant_held_credentials.resources | default([]) | selectattr('project_id', 'equalto', _tenant_project_id)
  | rejectattr('name', 'in', tenant_credentials | map(attribute='name') | map('string') | list) -%}
  Application credential '{{ one.name }}'.
  {% endfor %}

# Offboarding. All of these follow from what its tasks register.
_tenant_network_kinds: "{{ ['router', 'subnet', 'network'] if tenant_network | bool else [] }}"
_tenant_foreign_contents: >-
  {{ _tenant_held.contents | rejectattr('kind', 'in', _tenant_network_kinds) | list
     + _tenant_held.contents | selectattr('kind', 'in', _tenant_network_kinds) | rejectattr('name', 'equalto', tenant_name | string) | list }}
_tenant_project_entry:
  project:
    name: "{{ _tenant_project_id }}"
    skip_regions: "{{ tenant_skip_regions }}"
    state: absent
_tenant_network_options:
  name: "{{ tenant_name }}"
  project: "{{ _tenant_project_id }}"
  state: absent
_tenant_network_entries:
  - router: "{{ _tenant_network_options }}"
  - subnet: "{{ _tenant_network_options }}"
  - network: "{{ _tenant_network_options }}"
_tenant_teardown: "{{ [_tenant_project_entry] + (_tenant_network_entries if tenant_network | bool else []) }}"

# The ids of the role assignments, memberships and application credentials that go with each.
_tenant_lost_with_project: "{{ _tenant_plan.changes | map(attribute='losses', default=[]) | flatten | map(attribute='id') | list }}"
_tenant_lost_with_user: "{{ _tenant_user_plan.changes | map(attribute='losses', default=[]) | flatten | map(attribute='id') | list }}"
_tenant_lost_with_groups: >-
  {{ _tenant_group_results.results | default([]) | map(attribute='changes', default=[]) | flatten
     | map(attribute='losses', default=[]) | flatten | map(attribute='id') | list }}
