---
tenant_live_credentials: >-
  {{ tenant_credentials | rejectattr('state', 'defined') | list
     + tenant_credentials | selectattr('state', 'defined') | selectattr('state', 'equalto', 'present') | list }}
