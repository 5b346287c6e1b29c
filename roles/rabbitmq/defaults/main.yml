---
rabbitmq_port: 5672
rabbitmq_metrics_port: 0
rabbitmq_users: []
rabbitmq_tick_seconds: 8
rabbitmq_heartbeat_seconds: 30
rabbitmq_settings: {}
rabbitmq_tls: false
rabbitmq_absent: []
