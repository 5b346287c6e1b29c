---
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

- name: Reboot
  ansible.builtin.reboot:
    reboot_timeout: "{{ nova_maintain_timeout }}"
  when: nova_maintain_reboot == 'always' or (nova_maintain_reboot == 'if_needed' and _nova_maintain_updated.reboot_reasons | length > 0)
  register: _nova_maintain_rebooted

- name: Put the host back
  ansible.builtin.import_tasks: return.yml
  when: not ansible_check_mode
