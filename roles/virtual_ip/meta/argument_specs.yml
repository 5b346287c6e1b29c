---
argument_specs:
  main:
    short_description: Balance HTTP services behind virtual IPs that follow HAProxy's health
    description:
      - Balance HTTP services behind virtual IPs that follow HAProxy's health.
      - The role's README has the details.
    options: &options
      virtual_ip_members:
        description: The inventory name of each member, with its IPv4 address on the internal network. They elect
          the holder over these addresses, and they are the default backends.
        type: dict
        required: true
      virtual_ip_absent:
        description: Members that are known to be down. While there is one, a restart of Corosync is left for a later run.
        type: list
        elements: str
        default: []
      virtual_ip_addresses:
        description: The virtual IPs, one a network. They move together.
        type: list
        elements: dict
        required: true
        options:
          address:
            description: An IPv4 address with its network's prefix length, as in V(192.0.2.10/24). Every member
              needs an address of its own in that network.
            type: str
            required: true
          tls:
            description: Whether services on this address speak TLS. By default they do not.
            type: bool
          members:
            description: Each member's own address in that network. With them, a member that reaches too few others
              there gives the addresses up to one that does better.
            type: dict
      virtual_ip_services:
        description: The HTTP services to balance.
        type: list
        elements: dict
        default: []
        options:
          name:
            description: Letters, digits, C(_) and C(-).
            type: str
            required: true
          port:
            description: The port on the virtual IPs.
            type: int
            required: true
          backend_port:
            description: The port on the backends. By default the same.
            type: int
          backends:
            description: Inventory names with addresses. By default O(virtual_ip_members).
            type: dict
          backend_limits:
            description: Backends' names with the most requests that each gets at once. Further ones wait in HAProxy.
            type: dict
          addresses:
            description: The virtual IPs to listen on, without prefix length. By default all.
            type: list
            elements: str
          active_backup:
            description: Whether only the first healthy backend, by name, gets requests. By default all share them.
            type: bool
          buffer_requests:
            description: Whether a request waits in HAProxy for the first 128 KiB of its body, so that a slow client
              occupies no backend. By default it does not.
            type: bool
          retry_errors:
            description: Whether a request that changes nothing goes to another backend after status 500. By default
              it does not.
            type: bool
          check:
            description: V(tcp) only connects. By default V(http).
            type: str
            choices:
              - http
              - tcp
          check_seconds:
            description: Seconds between checks of a healthy backend. By default 1.
            type: int
          check_path:
            description: The path that the health check gets. By default V(/).
            type: str
          check_status:
            description: The healthy statuses, as in V(200) or V(200-399,401). By default V(200-399).
            type: str
          timeout:
            description: Seconds a backend may take to answer. By default 120.
            type: int
      virtual_ip_manager:
        description: What moves the addresses.
        type: str
        choices:
          - keepalived
          - pacemaker
        default: keepalived
      virtual_ip_router_id:
        description: The VRRP router id, from 1 to 255.
        type: int
        default: 51
      virtual_ip_advert_seconds:
        description: Seconds between VRRP adverts. Three missed adverts move the addresses.
        type: float
        default: 0.5
      virtual_ip_cluster_key:
        description: The secret that encrypts Corosync's traffic, of at least 20 characters. Pacemaker needs it.
        type: str
        default: ''
        no_log: true
      virtual_ip_fencing:
        description: Whether Pacemaker fences a lost member first. Configure the fence devices yourself.
        type: bool
        default: false
      virtual_ip_token_ms:
        description: Milliseconds of silence after which Corosync suspects a member. At least 126.
        type: int
        default: 1500
      virtual_ip_tls_certificate:
        description: The certificate and its chain, as PEM text.
        type: str
        default: ''
      virtual_ip_tls_key:
        description: The certificate's key, as PEM text without a passphrase.
        type: str
        default: ''
        no_log: true
      virtual_ip_tls_verify:
        description: Whether to refuse a certificate that clients would not trust.
        type: bool
        default: false
      virtual_ip_tls_ca:
        description: The authorities that those clients trust, as PEM text. By default the host's own.
        type: str
        default: ''
      virtual_ip_tls_names:
        description: Host names and addresses that the certificate must cover.
        type: list
        elements: str
        default: []
      virtual_ip_backend_tls_name:
        description: A name in the certificate that every member has from the role C(plumbline.cloud.internal_tls). With
          it, backends on the members listen on 127.0.0.1 and are reached over TLS through their host's HAProxy.
        type: str
        default: ''
      virtual_ip_metrics_port:
        description: The port of HAProxy's Prometheus endpoint on the member's own address, or 0 for none. It asks for no login.
        type: int
        default: 0
      virtual_ip_max_connections:
        description: The most client connections.
        type: int
        default: 4096
  validate:
    short_description: Only check the settings
    description: Changes nothing. The main entry point does this too.
    options: *options
  drain:
    short_description: Take this host's backends out of every HAProxy and let their requests finish
    description:
      - Take this host's backends out of every HAProxy and let their requests finish.
      - The role's README has the details.
    options:
      virtual_ip_members:
        description: The inventory name of each member, with its IPv4 address on the internal network. They elect
          the holder over these addresses, and they are the default backends.
        type: dict
        required: true
      virtual_ip_drain_services:
        description: Names of the services to act on. An empty list means all.
        type: list
        elements: str
        default: []
      virtual_ip_drain_timeout:
        description: Seconds to wait for requests to finish, or for a restored backend to pass its checks.
        type: int
        default: 120
  restore:
    short_description: Put this host's backends back and wait until every HAProxy finds them healthy
    description:
      - Put this host's backends back and wait until every HAProxy finds them healthy.
      - The role's README has the details.
    options:
      virtual_ip_members:
        description: The inventory name of each member, with its IPv4 address on the internal network. They elect
          the holder over these addresses, and they are the default backends.
        type: dict
        required: true
      virtual_ip_drain_services:
        description: Names of the services to act on. An empty list means all.
        type: list
        elements: str
        default: []
      virtual_ip_drain_timeout:
        description: Seconds to wait for requests to finish, or for a restored backend to pass its checks.
        type: int
        default: 120
