---
- name: See whether this role configured the other manager
  ansible.builtin.find:
    paths: "{{ virtual_ip_other.config | dirname | dirname }}"
    depth: 2
    recurse: true
    patterns: "{{ virtual_ip_other.config | basename }}"
    contains: "# Managed by the role plumbline.cloud.virtual_ip."
  register: virtual_ip_marked

- name: Retire it
  when: virtual_ip_marked.matched > 0
  block:
    - name: Stop the other manager
      plumbline.cloud.systemd_units:
        absent: "{{ virtual_ip_other.units }}"

    # Pacemaker stops its resources as it leaves.
    - name: Start HAProxy again
      plumbline.cloud.systemd_units:
        units: [{name: haproxy}]

    - name: Remove its settings
      plumbline.cloud.host_files:
        files: [{path: "{{ virtual_ip_other.config }}", state: absent}]
