---
database_router_port: 3306
database_router_member_port: 3306
database_router_health_port: 9200
database_router_max_connections: 1024
database_router_silence_seconds: 2
