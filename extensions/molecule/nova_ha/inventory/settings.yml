---
# What the test adds to the example's inventory.
all:
  vars:
    test_directory: "{{ lookup('ansible.builtin.env', 'PLUMBLINE_HOSTS_DIRECTORY') }}"
    test_checkout: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}/../../.."
    test_scheme: "{{ 'https' if nova_ha_tls else 'http' }}"
    # Where the services other than Nova are.
    test_relations: 10.77.0.10
    test_cloud:
      auth:
        auth_url: "{{ test_scheme }}://{{ test_relations }}:5000/v3"
        username: admin
        password: "{{ nova_ha_secrets.admin }}"
        project_name: admin
        user_domain_name: Default
        project_domain_name: Default
      cacert: "{{ test_directory }}/vip.pem"
    test_descriptions:
      clouds.yaml: {clouds: {ha: "{{ test_cloud }}"}}
      scenario.json:
        inventories: "{{ ansible_inventory_sources }}"
        environment:
          PLUMBLINE_HOSTS_DIRECTORY: "{{ test_directory }}"
          MOLECULE_SCENARIO_DIRECTORY: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}"
        relations_address: "{{ test_relations }}"
        console_protocol: "{{ nova_ha_console_protocol }}"
        metadata_secret: "{{ nova_ha_secrets.metadata | b64encode }}"
    # The files of tests/controller to run, in order. The secrets come twice, as a crash can lose a journal.
    test_checks: [guests, guards, secrets, crash, secrets]

    nova_ha_tls: "{{ test_tls }}"
    test_tls:
      certificate: "{{ lookup('ansible.builtin.file', test_directory ~ '/vip.pem') }}"
      key: "{{ lookup('ansible.builtin.file', test_directory ~ '/vip.key') }}"
      ca: "{{ lookup('ansible.builtin.file', test_directory ~ '/vip.pem') }}"
    nova_ha_secrets: "{{ test_secrets }}"
    # Each holds characters that mean something in a URL, an INI file, SQL, a shell or a template.
    test_secrets:
      admin: !unsafe "hush-admin $HOME %s {{ x }} '\""
      queue: !unsafe "hush-queue @:,%40$a#?{x}"
      queue_cookie: hush-cookie-0123456789abcdefghijklmnop
      metadata: !unsafe '"hush-metadata \$a $$b"'
      corosync: hush-corosync-0123456789abcdefghijklmnop
      nova: !unsafe "hush-nova $state_path %(a)s {{ x }}"
      nova_database: !unsafe "hush-db @:/%40$a#?{x}'\\"
      placement: hush-placement ;#=
      placement_database: hush-db %s@
      glance: hush-glance é
      glance_database: hush-db %(here)s
      neutron: " hush-neutron "
      neutron_database: hush-db %%$$
      keystone_database: hush-db &+=%
      keystone_tokens: hush-tokens-0123456789abcdefghijklmnop
      keystone_credentials: hush-credentials-0123456789abcdefghijk
    # The hosts share the disk of a machine that may be nearly full.
    glance_reserved_gb: 1
    nova_compute_virt_type: qemu
    ovn_chassis_datapath: netdev
