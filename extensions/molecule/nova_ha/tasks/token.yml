---
- name: Log in through the public virtual IP
  ansible.builtin.uri:
    url: "{{ test_public }}:5000/v3/auth/tokens"
    method: POST
    body_format: json
    body:
      auth:
        identity:
          methods: [password]
          password: {user: {name: admin, domain: {name: Default}, password: "{{ nova_ha_secrets.admin }}"}}
        scope: {project: {name: admin, domain: {name: Default}}}
    ca_path: "{{ test_ca }}"
    status_code: 201
  no_log: true  # uri would write its body to the journal
  register: login
  until: login.status == 201
  retries: 200
  delay: 3
