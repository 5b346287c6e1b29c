---
# Debian's package keystone would do this, but would also serve an unconfigured Keystone on every address.
- name: Add Keystone's user
  ansible.builtin.user:
    name: keystone
    system: true
    home: /var/lib/keystone
    shell: /usr/sbin/nologin

# The role nova_ha has refused a credential key that differs from the one in use.
- name: Write the credential key, and the seed of the token keys
  plumbline.cloud.host_files:
    files:
      - {path: /etc/keystone/fernet-keys, state: directory, group: keystone, mode: "0750"}
      - {path: /etc/keystone/credential-keys, state: directory, group: keystone, mode: "0750"}
      - path: /etc/keystone/credential-keys/0
        content: "{{ nova_ha_secrets.keystone_credentials | plumbline.cloud.fernet_key }}"
        group: keystone
        mode: "0640"
        secret: true
      - path: /etc/keystone/token-seed
        content: "{{ ('token keys ' ~ nova_ha_secrets.keystone_tokens) | plumbline.cloud.fernet_key }}"
        secret: true
      - path: /usr/local/lib/plumbline/token_keys.py
        content: "{{ lookup('ansible.builtin.file', 'token_keys.py', rstrip=false) }}"
      - path: /etc/systemd/system/keystone-token-keys.service
        content: "{{ lookup('ansible.builtin.template', 'keystone-token-keys.service.j2') }}"

# On all hosts at once, as each must know the key that another issues tokens with.
- name: Rotate the token keys
  plumbline.cloud.systemd_units:
    units: [{name: keystone-token-keys, files: [/etc/keystone/token-seed, /usr/local/lib/plumbline/token_keys.py]}]
    refresh: true

- name: Run Keystone
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: keystone
    openstack_service_packages: [python3-keystone, python3-memcache, python3-pymysql, uwsgi-plugin-python3]
    openstack_service_config: "{{ _keystone_config }}"
    openstack_service_overrides: "{{ keystone_overrides }}"
    openstack_service_schema: "{{ _keystone_schema }}"
    openstack_service_schema_variables: "{{ _keystone_schema_variables }}"
    openstack_service_units:
      - name: keystone-api
        wsgi: keystone.wsgi.api
        # It keeps the token on an object that threads share, so one request could get another's.
        thread_safe: false
