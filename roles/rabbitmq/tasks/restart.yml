---
- name: Restart RabbitMQ, once every queue can spare it, on {{ rabbitmq_turn }}
  plumbline.cloud.rabbitmq_member:
    state: restarted
    nodes: "{{ rabbitmq_nodes }}"
