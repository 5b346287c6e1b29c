---
breaking_changes:
  - >-
    modules - ``""`` no longer clears an option, and is an error there. This concerns a router's ``network``, a floating
    IP's ``server`` and ``port``, ``floating_ip``, ``default_pool``, ``redirect_pool``, ``redirect_url``,
    ``redirect_prefix``, the TLS references, ``monitor_address``, ``domain_name``, ``dns_name``, ``dns_domain``,
    ``device_id``, ``device_owner``, ``kernel``, ``ramdisk``, ``email``, ``default_project`` and an aggregate's
    ``availability_zone``. To upgrade, write ``false`` for none.
  - >-
    modules - ``""`` for something fixed or optional, such as a volume's ``image`` or a server's ``key_name``, is the same
    as leaving the option out. It is no difference, and a replacement keeps the old value. To build a resource again
    without such a value, delete it first.
  - >-
    modules - null and ``""`` are errors where they would widen access or choose a scope or target, such as a rule's
    remote, ports and ``protocol``, ``allowed_cidrs``, ``security_groups``, ``project``, ``domain``, a server's
    ``network``, ``public_key`` and the filters of ``_info`` modules. To upgrade, leave the option out, or write
    ``default(omit, true)`` after a variable that may be empty.
  - >-
    topology - ``""`` for a list or a mapping is an error, as is null for an entry's ``state`` or another option with a
    default that steers the run. To upgrade, write ``[]`` or ``{}`` to clear it, or leave it out.
  - >-
    modules - a name, reference, tag, key or password that YAML reads as a float or a boolean, such as ``1.10`` or
    ``no``, is an error. To upgrade, quote it. A resource that was made from it is called ``1.1`` or ``False``.
  - >-
    server_metadata - a null value is an error unless ``state`` is ``absent``. To upgrade, write ``""`` for an empty value.
  - >-
    topology - a ``keypair`` entry that would generate a key is refused without ``private_key_file``. To upgrade, add that
    option or give a public key. Keypairs that exist need no change.
  - lb_rolling_update - an empty ``lb_rolling_update_load_balancer`` is an error. To upgrade, leave it undefined.
minor_changes:
  - keypair - ``private_key_file`` keeps a generated key, which is written with mode 0600 before the cloud is asked.
security_fixes:
  - image - ``uri`` may hold a password or a signature, so it is hidden in results, diffs, errors and drift reports.
  - modules - a typo such as ``{password:X}`` is no longer repeated as an unknown option.
  - topology - a generated private key is no longer part of the result.
bugfixes:
  - >-
    modules - secrets are masked only in messages, warnings and tracebacks. A name that contains the password is no
    longer changed in results and exports.
