---
internal_tls_keepers: []
internal_tls_directory: /etc/plumbline/tls
internal_tls_group: plumbline-tls
