---
argument_specs:
  main:
    short_description: Run a RabbitMQ cluster with quorum queues
    description:
      - Run a RabbitMQ cluster with quorum queues.
      - The role's README has the details.
    options: &options
      rabbitmq_members:
        description: The inventory name of each member, with its IPv4 address on the internal network. An odd number,
          all in the play.
        type: dict
        required: true
      rabbitmq_erlang_cookie:
        description: The secret that members share, of 20 to 255 letters, digits and C(_+/=.-).
        type: str
        required: true
        no_log: true
      rabbitmq_absent:
        description: Members that are known to be down. While there is one, restarts for new settings are left for a later run.
        type: list
        elements: str
        default: []
      rabbitmq_port:
        description: The AMQP port.
        type: int
        default: 5672
      rabbitmq_metrics_port:
        description: The port of the Prometheus endpoint on the member's address, or 0 for none. With one, no other plugin is enabled.
        type: int
        default: 0
      rabbitmq_users:
        description: Accounts to create or correct.
        type: list
        elements: dict
        default: []
        options:
          name:
            description: The user's name.
            type: str
            required: true
          password:
            description: The user's password.
            type: str
            required: true
            no_log: true
          vhost:
            description: The virtual host in which the user may do everything. It is created if missing. By default
              V(/).
            type: str
      rabbitmq_tick_seconds:
        description: Seconds of silence after which the others drop a member, give or take a quarter.
        type: int
        default: 8
      rabbitmq_heartbeat_seconds:
        description: The heartbeat timeout proposed to clients.
        type: int
        default: 30
      rabbitmq_settings:
        description: Further keys of rabbitmq.conf.
        type: dict
        default: {}
      rabbitmq_tls:
        description: Whether clients and members must use TLS, with the certificate of the role C(plumbline.cloud.internal_tls).
        type: bool
        default: false
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
