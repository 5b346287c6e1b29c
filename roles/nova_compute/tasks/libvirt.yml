---
# Not the host's own, which would let a guest that broke out of QEMU into every libvirt.
- name: Issue QEMU's certificate, for the memory and disks of migrating guests
  ansible.builtin.include_role:
    name: plumbline.cloud.internal_tls
  vars:
    internal_tls_authority_host: "{{ nova_ha_layout.authority_host }}"
    internal_tls_purposes: [qemu]
    internal_tls_addresses: ["{{ _nova_compute_address }}"]
    internal_tls_directory: /etc/pki/qemu
    internal_tls_group: libvirt-qemu

- name: Configure libvirt's listener, and SSH between the hypervisors' nova users
  plumbline.cloud.host_files:
    files:
      - {path: /etc/pki/qemu/ca-cert.pem, state: link, target: ca.pem}
      - {path: /etc/pki/qemu/server-cert.pem, state: link, target: host.pem}
      - {path: /etc/pki/qemu/server-key.pem, state: link, target: host.key}
      - {path: /etc/pki/qemu/client-cert.pem, state: link, target: host.pem}
      - {path: /etc/pki/qemu/client-key.pem, state: link, target: host.key}
      - {path: /etc/pki/CA/cacert.pem, state: link, target: /etc/plumbline/tls/ca.pem}
      - {path: /etc/pki/libvirt/servercert.pem, state: link, target: /etc/plumbline/tls/host.pem}
      - {path: /etc/pki/libvirt/private/serverkey.pem, state: link, target: /etc/plumbline/tls/host.key}
      - {path: /etc/pki/libvirt/clientcert.pem, state: link, target: /etc/plumbline/tls/host.pem}
      - {path: /etc/pki/libvirt/private/clientkey.pem, state: link, target: /etc/plumbline/tls/host.key}
      - path: /etc/libvirt/libvirtd.conf
        content: |
          # Managed by the role plumbline.cloud.nova_compute.
          tls_allowed_dn_list = ["*OU=hypervisor*"]
      - path: /etc/systemd/system/libvirtd-tls.socket.d/plumbline.conf
        content: |
          # Managed by the role plumbline.cloud.nova_compute.
          [Socket]
          ListenStream=
          ListenStream={{ _nova_compute_address }}:16514
          FreeBind=true
      - path: /usr/local/lib/plumbline/plumbline_config_drive.py
        content: "{{ lookup('ansible.builtin.file', 'plumbline_config_drive.py', rstrip=false) }}"
      - path: /usr/local/lib/plumbline/plumbline_operations.py
        content: "{{ lookup('ansible.builtin.file', 'plumbline_operations.py', rstrip=false) }}"
      # All hypervisors share one key, as user and as host, so adding one changes no other.
      - {path: /etc/nova/migration/key, content: "{{ _internal_tls_authority.ssh_key | default('') }}", owner: nova, secret: true}
      - {path: /etc/nova/migration/authorized_keys, content: "restrict {{ _nova_compute_public_key }}\n"}
      - {path: /etc/nova/migration/known_hosts, content: "hypervisor {{ _nova_compute_public_key }}\n"}
      - {path: /etc/nova/migration/sshd_config, content: "{{ lookup('ansible.builtin.template', 'sshd_config.j2') }}"}
      - {path: /etc/ssh/ssh_config.d/plumbline-nova.conf, content: "{{ lookup('ansible.builtin.template', 'ssh_config.j2') }}"}
      - path: /etc/systemd/system/nova-migration-ssh.service
        content: "{{ lookup('ansible.builtin.file', 'nova-migration-ssh.service', rstrip=false) }}"
  vars:
    _nova_compute_public_key: "{{ _internal_tls_authority.ssh_public_key | default('') }}"

# Guests keep running while libvirt restarts.
- name: Run libvirt and that SSH server
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_in_turn: false
    running_units_wanted:
      - name: libvirtd.socket
      - name: libvirtd-tls.socket
      - {name: nova-migration-ssh, files: [/etc/nova/migration/sshd_config, /etc/nova/migration/key], idle: "{{ _nova_ha_hypervisor_idle }}"}
      - {name: libvirtd, files: [/etc/libvirt/libvirtd.conf, /etc/plumbline/tls/host.pem], idle: "{{ _nova_ha_hypervisor_idle }}"}
