---
- name: Give each controller half a minute to fetch the images that it lacks
  ansible.builtin.slurp:
    src: /run/glance-replicas/status.json
  register: _glance_status
  until: (_glance_status.content | b64decode | from_json).missing == [] or _glance_status.attempts | default(0) >= 15
  retries: 20
  delay: 2

- name: Insist that most controllers have each image
  ansible.builtin.assert:
    that: _glance_at_risk == []
    fail_msg: >-
      All else is deployed, but most controllers lack the data of the images {{ _glance_at_risk | map('split', '.') | map('first') | join(', ') }}.
      Make room in {{ glance_image_directory }} if it is short, see `journalctl -u glance-replicas`, and delete any image whose data is lost.
    quiet: true
  run_once: true  # noqa: run-once[task]
  vars:
    _glance_missing: >-
      {{ ansible_play_hosts | map('extract', hostvars, ['_glance_status', 'content']) | map('b64decode') | map('from_json')
         | map(attribute='missing') | flatten }}
    _glance_at_risk: >-
      {%- set names = [] -%}
      {%- for name in _glance_missing | unique if 2 * _glance_missing.count(name) >= nova_ha_layout.members.internal | length -%}
        {%- set _ = names.append(name) -%}
      {%- endfor -%}
      {{ names }}
