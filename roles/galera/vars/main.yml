---
galera_address: "{{ galera_members[inventory_hostname] }}"
galera_programs: /usr/local/lib/plumbline/galera
galera_config: /etc/mysql/mariadb.conf.d/90-plumbline.cnf
galera_override: /etc/systemd/system/mariadb.service.d/plumbline.conf
galera_hold: /etc/mysql/plumbline-hold
galera_present: "{{ galera_members | select('in', ansible_play_hosts) | list }}"
galera_tls_files:
  ca: /etc/plumbline/tls/ca.pem
  cert: /etc/plumbline/tls/host.pem
  key: /etc/plumbline/tls/host.key
galera_watched: "{{ [galera_config, galera_override] + (galera_tls_files.values() | list if galera_tls | bool else []) }}"
