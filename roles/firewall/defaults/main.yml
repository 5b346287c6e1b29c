---
firewall_rules: []
firewall_trusted: []
firewall_blocked: []
firewall_enabled: true
