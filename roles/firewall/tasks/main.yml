---
- name: Check the input
  ansible.builtin.import_tasks: validate.yml

- name: Find the ports of SSH
  plumbline.cloud.cluster_host_facts:
  when: ansible_facts.cluster_host is undefined

- name: Write the firewall
  when: firewall_enabled | bool
  block:
    - name: Install nftables
      plumbline.cloud.debian_packages:
        names: [nftables]

    - name: Write the rules and their unit
      plumbline.cloud.host_files:
        files:
          - path: /etc/plumbline/firewall.nft
            content: "{{ lookup('ansible.builtin.template', 'firewall.nft.j2') }}"
            validate: [nft, --check, --file]
          - path: /etc/systemd/system/plumbline-firewall.service
            content: "{{ lookup('ansible.builtin.file', 'plumbline-firewall.service', rstrip=false) }}"

- name: Load or remove the rules
  plumbline.cloud.systemd_units:
    units: "{{ [_firewall_unit] if firewall_enabled | bool else [] }}"
    absent: "{{ [] if firewall_enabled | bool else [_firewall_unit.name] }}"
    refresh: true
  vars:
    _firewall_unit:
      name: plumbline-firewall
      files: [/etc/plumbline/firewall.nft]
      reloads: true
      check: [sh, -c, "test $(nft list chain inet plumbline input | grep -c drop$) = {{ _firewall_drops }}"]
    _firewall_drops: "{{ firewall_rules | length + (1 if firewall_blocked else 0) }}"
