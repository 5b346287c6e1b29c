---
galera_cluster_name: plumbline
galera_port: 3306
galera_health_port: 9200
galera_metrics_listener: ""
galera_databases: []
galera_users: []
galera_max_connections: 1024
galera_buffer_pool_size: 256M
galera_suspect_seconds: 2
galera_handover_seconds: 15
galera_start_timeout: 900
galera_settings: {}
galera_tls: false
galera_absent: []
galera_forgotten: []
