---
tenant_state: present
tenant_domain: Default
tenant_groups:
  - name: "{{ tenant_name }}-members"
tenant_role_assignments:
  - group: "{{ tenant_name }}-members"
    role: member
tenant_quotas: {}
tenant_network: true
tenant_external_network: public
tenant_cidr: 10.0.0.0/24
tenant_automation_user: "{{ tenant_name }}-automation"
tenant_automation_roles: [member]
tenant_credentials: []
tenant_allow_replace: false
tenant_skip_regions: []
tenant_timeout: 600
