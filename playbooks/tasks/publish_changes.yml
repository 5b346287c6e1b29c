---
# No text from the cloud: AWX turns published stats into extra variables, which later jobs may template.
- name: Publish the outcome
  vars:
    _results: "{{ ansible_play_hosts_all | map('extract', hostvars, 'topology_result') | select('defined') | list }}"
    _outcome: >-
      {{ {'changed': _results | map(attribute='changed', default=false) is any,
          'changes': _results | map(attribute='changes', default=[]) | map('length') | sum} }}
    _failed: "{{ {'failed_hosts': ansible_play_hosts_all | difference(ansible_play_hosts) | sort} }}"
    _done: "{{ ansible_play_hosts | map('extract', hostvars, ['topology_result', 'outputs']) | list }}"
    _outputs: "{{ dict(ansible_play_hosts | zip(_done)) if _topology_is_fleet else _done[0] }}"
    _of_job: "{{ {} if _topology_is_awx_slice else {'topology': _outcome, 'topology_outputs': _outputs} }}"
    _outputs_of_slice: "{{ {'topology_outputs_' ~ _topology_slice: _outputs} if _topology_is_awx_slice else {} }}"
    _of_slice: "{{ {'topology_slice_' ~ _topology_slice: _outcome | combine(_failed)} }}"
  ansible.builtin.set_stats:
    aggregate: false
    data: "{{ _of_job | combine(_outputs_of_slice, _of_slice if _topology_is_fleet else {}) }}"
  run_once: true
