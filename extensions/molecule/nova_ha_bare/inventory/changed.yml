---
# test_operations.py adds these. Each makes a cluster or a service restart.
galera_max_connections: 1000
rabbitmq_heartbeat_seconds: 29
memcached_port: 11212
virtual_ip_token_ms: 1600
nova_ha_secrets: "{{ test_secrets | combine({'nova_database': 'hush-changed', 'admin': 'hush-changed'}) }}"
