---
- name: Check the settings
  ansible.builtin.import_tasks: validate.yml

- name: Install Glance
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
    tasks_from: install
  vars:
    openstack_service_name: glance
    openstack_service_packages: "{{ _glance_packages }}"
    openstack_service_overrides: "{{ glance_overrides }}"

- name: Write the replicated store and its settings
  plumbline.cloud.host_files:
    files:
      - {path: "{{ glance_image_directory }}", state: directory, owner: glance, group: glance}
      - {path: "{{ _glance_library }}/plumbline_images.py", content: "{{ lookup('ansible.builtin.file', 'plumbline_images.py', rstrip=false) }}"}
      - {path: "{{ _glance_library }}/plumbline_replicas.py", content: "{{ lookup('ansible.builtin.file', 'plumbline_replicas.py', rstrip=false) }}"}
      - {path: "{{ _glance_library }}/plumbline_store.py", content: "{{ lookup('ansible.builtin.file', 'plumbline_store.py', rstrip=false) }}"}
      # Glance finds a store by its entry point.
      - path: "{{ _glance_library }}/plumbline_store-1.dist-info/METADATA"
        content: "Metadata-Version: 2.1\nName: plumbline-store\nVersion: 1\n"
      - path: "{{ _glance_library }}/plumbline_store-1.dist-info/entry_points.txt"
        content: "[glance_store.drivers]\nreplicated = plumbline_store:Store\n"
      - {path: /etc/glance/replicas.json, content: "{{ _glance_replicas | to_nice_json }}", group: glance, mode: "0640"}
      - {path: /etc/systemd/system/glance-replicas.service, content: "{{ lookup('ansible.builtin.file', 'glance-replicas.service', rstrip=false) }}"}
      - path: /etc/glance/ceph.conf
        state: "{{ 'file' if glance_rbd else 'absent' }}"
        content: |
          # Managed by the role plumbline.cloud.glance.
          [global]
          mon_host = {{ glance_rbd.monitors | default([]) | join(',') }}
          key = {{ glance_rbd.key | default('') | trim }}
        group: glance
        mode: "0640"

- name: Run Glance's API
  ansible.builtin.include_role:
    name: plumbline.cloud.openstack_service
  vars:
    openstack_service_name: glance
    openstack_service_packages: "{{ _glance_packages }}"
    openstack_service_config_file: /etc/glance/glance-api.conf
    openstack_service_config: "{{ _glance_config }}"
    openstack_service_reads_host_key: true
    openstack_service_schema:
      - argv: [glance-manage, --config-file, /etc/glance/glance-api.conf, db, sync]
    openstack_service_units:
      - name: glance-api
        wsgi: glance.common.wsgi_app:init_app
        files: [/etc/glance/replicas.json, /etc/glance/ceph.conf, "{{ _glance_library }}/plumbline_images.py", "{{ _glance_library }}/plumbline_store.py"]

- name: Run the server that keeps this host's copies
  ansible.builtin.include_role:
    name: plumbline.cloud.running_units
  vars:
    running_units_wanted:
      - name: glance-replicas
        files:
          - /etc/glance/replicas.json
          - /etc/plumbline/tls/host.pem
          - "{{ _glance_library }}/plumbline_images.py"
          - "{{ _glance_library }}/plumbline_replicas.py"
        listens_at: "{{ _glance_replicas.address }}:{{ _glance_replicas.port }}"
        ready: [test, -e, /run/glance-replicas/status.json]
