---
web_stack_state: present
web_stack_external_network: public
web_stack_cidr: 10.0.0.0/24
web_stack_dns_nameservers: []
web_stack_servers: 2
web_stack_policy: anti-affinity
web_stack_volume_size: 10
web_stack_server_port: 80
web_stack_public_port: 80
web_stack_health_path: /
web_stack_bastion: true
web_stack_ssh_from: [0.0.0.0/0]
web_stack_prune: true
web_stack_allow_replace: false
web_stack_allow_data_loss: false
web_stack_timeout: 600
