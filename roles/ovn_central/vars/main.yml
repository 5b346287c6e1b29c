---
_ovn_central_schemas: {nb: OVN_Northbound, sb: OVN_Southbound}
_ovn_central_tls: --private-key=/etc/plumbline/tls/host.key --certificate=/etc/plumbline/tls/host.pem --ca-cert=/etc/plumbline/tls/ca.pem
_ovn_central_present: "{{ nova_ha_controllers | select('in', ansible_play_hosts) | list }}"
