---
nova_replace_hosts: []
nova_replace_force: false
nova_replace_evacuate: false
nova_replace_timeout: 1200
