---
- name: List the installed packages
  ansible.builtin.command:
    argv: "{{ ['dpkg-query', '--show', '--showformat=${db:Status-Status} ${Package}\n', '--'] + debian_packages_names }}"
  register: debian_packages_query
  failed_when: debian_packages_query.rc > 1
  changed_when: false
  check_mode: false

- name: Note the missing packages
  ansible.builtin.set_fact:
    debian_packages_missing: >-
      {{ debian_packages_names
         | difference(debian_packages_query.stdout_lines | select('match', 'installed ') | map('split') | map('last')) }}

- name: Install the missing packages
  ansible.builtin.apt:
    name: "{{ debian_packages_missing }}"
    update_cache: true
    install_recommends: false
    lock_timeout: 600
    # A service must not listen with its packaged settings, even for a moment.
    policy_rc_d: 101
  when: debian_packages_missing | length > 0 and not ansible_check_mode

# A fresh host may have no package lists, and check mode may not fetch them.
- name: Report the missing packages
  ansible.builtin.debug:
    msg: Would install {{ debian_packages_missing | sort | join(', ') }}.
  changed_when: true
  when: debian_packages_missing | length > 0 and ansible_check_mode
