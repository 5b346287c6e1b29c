---
virtual_ip_own_address: "{{ virtual_ip_members[inventory_hostname] }}"
virtual_ip_cidrs: "{{ virtual_ip_addresses | map(attribute='address') | list }}"
virtual_ip_plain: "{{ virtual_ip_cidrs | map('split', '/') | map('first') | list }}"
virtual_ip_secured: >-
  {{ virtual_ip_addresses | selectattr('tls', 'defined') | selectattr('tls', 'truthy', convert_bool=true)
     | map(attribute='address') | map('split', '/') | map('first') | list }}
virtual_ip_programs: /usr/local/lib/plumbline/virtual_ip
virtual_ip_pem: /etc/haproxy/virtual-ip.pem
virtual_ip_managers:
  keepalived:
    packages: [keepalived]
    units: [keepalived]
    config: /etc/keepalived/keepalived.conf
  pacemaker:
    packages: [pacemaker, pacemaker-cli-utils, corosync, resource-agents]
    units: [pacemaker, corosync]
    config: /etc/corosync/corosync.conf
virtual_ip_other: "{{ virtual_ip_managers['pacemaker' if virtual_ip_manager == 'keepalived' else 'keepalived'] }}"
virtual_ip_balanced: >-
  {{ virtual_ip_services | plumbline.cloud.balanced_services(virtual_ip_plain, virtual_ip_members, virtual_ip_backend_tls_name | length > 0) }}
virtual_ip_identity: /etc/plumbline/tls
virtual_ip_unfit: /run/virtual-ip/unfit
virtual_ip_status: /run/virtual-ip/status
# The members' addresses in each network that the witness watches, their own network first.
virtual_ip_networks: "{{ ([virtual_ip_members] + virtual_ip_addresses | map(attribute='members', default={}) | select | list) | unique }}"
