---
argument_specs:
  main:
    short_description: Give each host a key and a certificate from the cloud's own authority
    description: The host needs python3-cryptography, which the role installs.
    options:
      internal_tls_authority_host:
        description: The host that has the authority, or is to create it. It need not be in the play.
        type: str
        required: true
      internal_tls_keepers:
        description: The hosts that keep a copy of the authority.
        type: list
        elements: str
        default: []
      internal_tls_purposes:
        description: What this host is, such as V(controller). Each is also a DNS name in its certificate.
        type: list
        elements: str
        required: true
      internal_tls_addresses:
        description: The IPv4 addresses that its certificate covers.
        type: list
        elements: str
        required: true
      internal_tls_directory:
        description: Where C(host.key), C(host.pem) and C(ca.pem) go.
        type: str
        default: /etc/plumbline/tls
      internal_tls_group:
        description: The group that may read the key.
        type: str
        default: plumbline-tls
