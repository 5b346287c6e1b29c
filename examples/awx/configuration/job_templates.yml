---
# The options of awx.awx.job_template. configure.yml adds the project, the inventory and the execution environment.
job_templates:
  - name: OpenStack deploy
    playbook: deploy.yml
    credentials: ["{{ awx_credential }}"]
    job_slice_count: 2
    forks: 10
    diff_mode: true
    ask_job_type_on_launch: true
    ask_limit_on_launch: true
    ask_job_slice_count_on_launch: true  # A slice that a limit leaves no host fails.
    extra_vars: {topology_hosts: fleet}
    survey_spec:
      name: Deploy
      description: What this run may delete.
      spec:
        - variable: topology_prune
          question_name: Delete what the topology created and no longer lists?
          type: multiplechoice
          choices: ["false", "true"]
          default: "false"
          required: true
        - variable: topology_allow_replace
          question_name: Delete and recreate what cannot change in place?
          type: multiplechoice
          choices: ["false", "true"]
          default: "false"
          required: true
        - variable: topology_exact
          question_name: Also undo changes to what the topology file leaves out?
          type: multiplechoice
          choices: ["false", "true"]
          default: "false"
          required: true

  - name: OpenStack destroy
    playbook: destroy.yml
    credentials: ["{{ awx_credential }}"]
    forks: 10
    diff_mode: true
    ask_job_type_on_launch: true
    survey_spec:
      name: Destroy
      description: There is no default, so that one click destroys nothing.
      spec:
        - variable: topology_hosts
          question_name: Which hosts or groups lose their topology?
          type: text
          required: true

  - name: OpenStack audit
    playbook: audit.yml
    credentials: ["{{ awx_credential }}"]
    job_slice_count: 2
    forks: 10
    extra_vars: {topology_hosts: fleet}

  # Never sliced: it must see every host to notice a slice that was lost.
  - name: OpenStack merge audits
    playbook: merge_audits.yml
    extra_vars: {topology_hosts: fleet}

  - name: OpenStack expect no drift
    playbook: expect_none.yml
    extra_vars: {unwanted_status: drifted}

  - name: OpenStack expect no error
    playbook: expect_none.yml
    extra_vars: {unwanted_status: error}

  # Only the hosts whose drift the approver saw, and only that drift. It has no survey, so that each host's inventory
  # variables or topology file decide on topology_exact, topology_prune and topology_allow_replace.
  - name: OpenStack repair
    playbook: deploy.yml
    credentials: ["{{ awx_credential }}"]
    forks: 10
    diff_mode: true
    extra_vars:
      topology_hosts: !unsafe "{{ drift_hosts.drifted }}"
      plan_from_audit: true
