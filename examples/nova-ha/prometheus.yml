---
# For a Prometheus whose address is in nova_ha_metrics_from. The targets are the controllers' internal addresses.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: nova-haproxy
    static_configs:
      - targets: ["10.77.1.11:8405", "10.77.1.12:8405", "10.77.1.13:8405"]
  - job_name: nova-database
    static_configs:
      - targets: ["10.77.1.11:9104", "10.77.1.12:9104", "10.77.1.13:9104"]
  - job_name: nova-queue
    static_configs:
      - targets: ["10.77.1.11:15692", "10.77.1.12:15692", "10.77.1.13:15692"]
