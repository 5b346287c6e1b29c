---
nova_maintain_reboot: if_needed
nova_maintain_drain_timeout: 3600
nova_maintain_timeout: 1200
