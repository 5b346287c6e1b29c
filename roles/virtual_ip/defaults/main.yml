---
virtual_ip_services: []
virtual_ip_manager: keepalived
virtual_ip_router_id: 51
virtual_ip_advert_seconds: 0.5
virtual_ip_cluster_key: ''
virtual_ip_fencing: false
virtual_ip_token_ms: 1500
virtual_ip_tls_certificate: ''
virtual_ip_tls_key: ''
virtual_ip_tls_verify: false
virtual_ip_tls_ca: ''
virtual_ip_max_connections: 4096
virtual_ip_metrics_port: 0
virtual_ip_drain_services: []
virtual_ip_drain_timeout: 120
virtual_ip_tls_names: []
virtual_ip_backend_tls_name: ''
