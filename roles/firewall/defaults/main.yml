---
firewall_rules: []
firewall_trusted: []
firewall_enabled: true
