---
- name: Configure HAProxy and the witness
  plumbline.cloud.host_files:
    files:
      - path: "{{ virtual_ip_pem }}"
        state: "{{ 'file' if virtual_ip_secured else 'absent' }}"
        content: |
          {{ virtual_ip_tls_certificate | regex_replace('[\ufeff\r]', '') }}
          {{ virtual_ip_tls_key | regex_replace('[\ufeff\r]', '') }}
        secret: true
      # Where HAProxy looks for the key of host.pem.
      - {path: "{{ virtual_ip_identity }}/host.pem.key", state: "{{ 'link' if virtual_ip_backend_tls_name else 'absent' }}", target: host.key}
      - path: /etc/haproxy/haproxy.cfg
        content: "{{ lookup('ansible.builtin.template', 'haproxy.cfg.j2') }}"
        validate: [haproxy, -c, -f]
      - path: "{{ virtual_ip_programs }}/witness.py"
        content: "{{ lookup('ansible.builtin.file', 'witness.py', rstrip=false) }}"
      - path: /etc/systemd/system/virtual-ip-witness.service
        content: "{{ lookup('ansible.builtin.template', 'virtual-ip-witness.service.j2') }}"
      - {path: /etc/systemd/system/haproxy.service.d/plumbline.conf, state: absent}
      - {path: "{{ virtual_ip_programs }}/backends.py", state: absent}
      - {path: "{{ virtual_ip_programs }}/resources.py", state: absent}
      - {path: "{{ virtual_ip_programs }}/resources.xml", state: absent}

- name: Start or refresh HAProxy and the witness
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_timeout: 60
    running_units_wanted:
      - name: haproxy
        files: [/etc/haproxy/haproxy.cfg, "{{ virtual_ip_pem }}", "{{ virtual_ip_identity }}/host.pem"]
        reloads: true
      # Where the members cannot ping each other, this ends the run before the manager depends on it.
      - name: virtual-ip-witness
        files: ["{{ virtual_ip_programs }}/witness.py"]
        ready: [grep, -qx, Fit, "{{ virtual_ip_status }}"]
