---
# A member that is still joining its cluster must not be stopped.
- name: Let the boot end that an interrupted run has begun
  ansible.builtin.command:
    argv: [timeout, "{{ nova_maintain_timeout | string }}", systemctl, is-system-running, --wait]
  changed_when: false
  failed_when: false  # The checks of its health name what is wrong.
  when: _nova_maintain_marked.stat.exists

- name: Find this host's units
  plumbline.cloud.nova_health_info:
  register: _nova_maintain_before

- name: Update the host, unless an interrupted run has only left it out of service
  when: _nova_maintain_has_work
  block:
    - name: Take the host out of service
      ansible.builtin.import_tasks: leave.yml

    - name: Apply the updates
      plumbline.cloud.debian_updates:
        keep_release: "{{ _nova_maintain_releases }}"
      register: _nova_maintain_updated

    - name: Say why a reboot is due
      ansible.builtin.debug:
        msg: "{{ _nova_maintain_updated.reboot_reasons }}"
      when: _nova_maintain_updated.reboot_reasons | length > 0

    - name: Reboot the host
      ansible.builtin.import_tasks: reboot.yml
      when: nova_maintain_reboot == 'always' or (nova_maintain_reboot == 'if_needed' and _nova_maintain_updated.reboot_reasons | length > 0)

- name: Put the host back
  ansible.builtin.import_tasks: return.yml
