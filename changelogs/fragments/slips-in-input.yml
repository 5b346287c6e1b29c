---
breaking_changes:
  - >-
    clouds.yaml, secure.yaml - a key that a mapping gives twice, or an unquoted value that starts with ``&``, is an
    error. To upgrade, keep the later key, which is the one that counted, and quote the value.
