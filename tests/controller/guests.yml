---
# Two guests on two hypervisors. guest_files is the directory that tests.hosts builds the guest in.
topology_name: guests
topology_timeout: 600
topology_resources:
  - network: {name: outside, external: true, provider_network_type: flat, provider_physical_network: physnet1}
  - subnet:
      name: outside
      network: outside
      cidr: 10.77.3.0/24
      is_dhcp_enabled: false
      allocation_pools: [{start: 10.77.3.100, end: 10.77.3.200}]
  - network: {name: inside}
  - subnet: {name: inside, network: inside, cidr: 10.77.9.0/24, dns_nameservers: [10.77.3.1]}
  - router: {name: guests, network: outside, interfaces: [inside]}
  - security_group:
      name: guests
      security_group_rules:
        - {direction: egress, remote_ip_prefix: 10.77.0.0/16}
        # OVN answers a request for a lease on the guest's own hypervisor, but only if the group lets it out.
        - {direction: egress, protocol: udp, port_range_min: 67, port_range_max: 67, remote_ip_prefix: 255.255.255.255/32}
        - {protocol: icmp, remote_ip_prefix: 10.77.0.0/16}
        - {protocol: tcp, port_range_min: 8080, port_range_max: 8080, remote_ip_prefix: 10.77.0.0/16}

  - compute_flavor: {name: tiny, ram: 160, vcpus: 1, disk: 1}
  - image: {name: kernel, filename: "{{ guest_files }}/kernel", disk_format: raw}
  - image: {name: ramdisk, filename: "{{ guest_files }}/ramdisk", disk_format: raw}
  - image:
      name: guest
      filename: "{{ guest_files }}/disk"
      disk_format: raw
      kernel: kernel
      ramdisk: ramdisk
      properties:
        hw_cdrom_bus: scsi
        hw_scsi_model: virtio-scsi
        os_command_line: console=ttyS0 quiet ipv6.disable=1 no_timer_check mitigations=off cryptomgr.notests

  - server:
      name: one
      availability_zone: nova:compute1
      nics: [{network: inside, fixed_ip: 10.77.9.11}]
      <<: &guest
        image: guest
        flavor: tiny
        security_groups: [guests]
        config_drive: true
        userdata: "{{ guest_user_data }}"
        auto_ip: false
  - server:
      name: two
      availability_zone: nova:compute2
      nics: [{network: inside, fixed_ip: 10.77.9.12}]
      <<: *guest
  - floating_ip: {server: one, network: outside, floating_ip_address: 10.77.3.11}
  - floating_ip: {server: two, network: outside, floating_ip_address: 10.77.3.12}
