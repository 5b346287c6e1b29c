---
- name: Log in
  ansible.builtin.import_tasks: token.yml

# One curl asks all eighteen, where uri would start Python for each.
- name: Wait for each API of each controller
  ansible.builtin.command:  # noqa: command-instead-of-module
    cmd: >-
      curl --fail --fail-early --silent --show-error --max-time 20
      "http://10.77.1.[11-13]:{5000,8778,9292,9696,8774,8775}/plumbline-health"
  register: health
  changed_when: false
  until: health.rc == 0
  retries: 200
  delay: 3

- name: Note the time
  ansible.builtin.set_fact:
    since: "{{ now(utc=true).isoformat() }}"

- name: Wait for a new report from every scheduler, conductor and hypervisor
  ansible.builtin.uri:
    url: "{{ test_public }}:8774/v2.1/os-services"
    headers: {X-Auth-Token: "{{ login.x_subject_token }}"}
    ca_path: "{{ test_ca }}"
  register: services
  until: services.json.services | default([]) | selectattr('updated_at') | selectattr('updated_at', 'gt', since) | list | length == 7
  retries: 200
  delay: 3
