---
- name: Check the firewall's addresses and ports
  ansible.builtin.assert:
    that:
      - _firewall_addresses | reject('match', '([0-9]{1,3}[.]){3}[0-9]{1,3}(/[0-9]{1,2})?\\Z') | list == []
      - firewall_rules | map(attribute='ports') | flatten | map('string') | reject('match', '[0-9]+(-[0-9]+)?\\Z') | list == []
    fail_msg: The firewall takes IPv4 addresses or networks such as 192.0.2.0/24, and ports or ranges such as 5900-5999.
    quiet: true
  vars:
    _firewall_addresses: >-
      {{ [firewall_trusted, firewall_blocked, firewall_rules | map(attribute='address'), firewall_rules | map(attribute='sources')] | map('list') | flatten }}
