---
- name: Install RabbitMQ
  plumbline.cloud.debian_packages:
    names: [rabbitmq-server]

- name: Let RabbitMQ read the host's key
  ansible.builtin.user:
    name: rabbitmq
    groups: [plumbline-tls]
    append: true
  when: rabbitmq_tls | bool and not ansible_check_mode

# Members that differ in either cannot talk, so these two changes cannot be rolled.
- name: Stop the members for a new cookie or a change of TLS
  plumbline.cloud.rabbitmq_member:
    state: compatible
    cookie: "{{ rabbitmq_erlang_cookie }}"
    encrypted: "{{ rabbitmq_tls }}"

- name: Configure RabbitMQ
  plumbline.cloud.host_files:
    files: "{{ rabbitmq_files + [{'path': '/usr/local/lib/plumbline/rabbitmq/member.py', 'state': 'absent'}] }}"
