---
- name: Issue the hosts' certificates
  any_errors_fatal: true
  block:
    - name: Install the library for certificates
      plumbline.cloud.debian_packages:
        names: [python3-cryptography]
      when: _internal_tls_authority is undefined

    - name: Read or create the authority on {{ internal_tls_authority_host }}
      plumbline.cloud.tls_authority:
      delegate_to: "{{ internal_tls_authority_host }}"
      run_once: true  # noqa: run-once[task]
      no_log: true
      register: _internal_tls_authority

    - name: Keep a copy of the authority
      plumbline.cloud.tls_authority:
        copy_of: "{{ _internal_tls_authority.authority | default(omit) }}"
      no_log: true
      when: inventory_hostname in internal_tls_keepers and inventory_hostname != internal_tls_authority_host

    - name: Make a key, and see whether a certificate is due in {{ internal_tls_directory }}
      plumbline.cloud.tls_identity: &identity
        directory: "{{ internal_tls_directory }}"
        group: "{{ internal_tls_group }}"
        name: "{{ inventory_hostname }}"
        purposes: "{{ internal_tls_purposes }}"
        addresses: "{{ internal_tls_addresses }}"
        authority: "{{ _internal_tls_authority['qemu_certificate' if 'qemu' in internal_tls_purposes else 'certificate'] }}"
      register: _internal_tls_identity

    - name: Renew the certificate
      when: _internal_tls_identity.request is truthy and not ansible_check_mode
      block:
        - name: Have the authority sign it
          plumbline.cloud.tls_authority:
            requests: ["{{ _internal_tls_identity.request }}"]
          delegate_to: "{{ internal_tls_authority_host }}"
          throttle: 4  # sshd allows ten sessions on a connection
          no_log: true
          register: _internal_tls_signed

        - name: Install it
          plumbline.cloud.tls_identity:
            <<: *identity
            certificate: "{{ _internal_tls_signed.certificates[inventory_hostname] }}"
