---
- name: Set up the exporter
  when: galera_metrics_listener | length > 0
  block:
    - name: Install the exporter
      plumbline.cloud.debian_packages:
        names: [curl, prometheus-mysqld-exporter]

    - name: Write the exporter's settings and unit
      plumbline.cloud.host_files:
        files:
          - path: /etc/plumbline/galera-exporter.cnf
            content: |
              # Managed by the role plumbline.cloud.galera.
              [client]
              user = prometheus
              socket = /run/mysqld/mysqld.sock
          - {path: /etc/systemd/system/galera-exporter.service, content: "{{ lookup('ansible.builtin.template', 'galera-exporter.service.j2') }}"}

# The package's own unit would listen on every address after a boot.
- name: Start or stop the exporter
  plumbline.cloud.systemd_units:
    units: "{{ [galera_exporter] if galera_metrics_listener else [] }}"
    absent: "{{ ['prometheus-mysqld-exporter'] if galera_metrics_listener else ['galera-exporter'] }}"
    refresh: true
    timeout: 60
  vars:
    galera_exporter:
      name: galera-exporter
      files: [/etc/plumbline/galera-exporter.cnf]
      ready: [sh, -c, 'curl --silent --noproxy "*" "http://$0/metrics" | grep -qx "mysql_up 1"', "{{ galera_metrics_listener }}"]
