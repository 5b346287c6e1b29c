---
rabbitmq_address: "{{ rabbitmq_members[inventory_hostname] }}"
rabbitmq_nodes: "{{ rabbitmq_members.values() | sort | map('regex_replace', '^', 'rabbit@') | list }}"
rabbitmq_present: "{{ rabbitmq_members | select('in', ansible_play_hosts) | list }}"
rabbitmq_tls_files:
  ca: /etc/plumbline/tls/ca.pem
  cert: /etc/plumbline/tls/host.pem
  key: /etc/plumbline/tls/host.key
rabbitmq_files:
  - {path: /etc/rabbitmq/rabbitmq.conf, content: "{{ lookup('ansible.builtin.template', 'rabbitmq.conf.j2') }}"}
  - {path: /etc/rabbitmq/distribution.conf, content: "{{ lookup('ansible.builtin.template', 'distribution.conf.j2') }}"}
  - {path: /etc/rabbitmq/rabbitmq-env.conf, content: "{{ lookup('ansible.builtin.template', 'rabbitmq-env.conf.j2') }}"}
  - {path: /etc/rabbitmq/plumbline-plugins, content: "[rabbitmq_prometheus].\n", state: "{{ 'file' if rabbitmq_metrics_port | int else 'absent' }}"}
  # A node that imports definitions at boot never creates the user guest.
  - {path: /etc/rabbitmq/definitions.json, content: "{{ {'vhosts': [{'name': '/'}]} | to_json }}"}
  - {path: /etc/systemd/system/epmd.socket.d/plumbline.conf, content: "{{ lookup('ansible.builtin.template', 'epmd-override.conf.j2') }}"}
rabbitmq_watched: "{{ rabbitmq_files | map(attribute='path') | list + (rabbitmq_tls_files.values() | list if rabbitmq_tls | bool else []) }}"
