---
# The options of awx.awx.workflow_job_template and awx.awx.schedule.
workflow:
  name: OpenStack nightly audit
  description: Audit the fleet, ask for approval if it has drifted, and repair it.
  workflow_nodes:
    - identifier: audit
      unified_job_template: {name: OpenStack audit, type: job_template, organization: &ours {name: "{{ awx_organization }}"}}
      related:
        always_nodes: [{identifier: merge}]
    - identifier: merge
      unified_job_template: {name: OpenStack merge audits, type: job_template, organization: *ours}
      related:
        always_nodes: [{identifier: no-error}, {identifier: no-drift}]
    # Nothing handles its failure, so a cloud that could not be read fails the workflow, even after a repair.
    - identifier: no-error
      unified_job_template: {name: OpenStack expect no error, type: job_template, organization: *ours}
    - identifier: no-drift
      unified_job_template: {name: OpenStack expect no drift, type: job_template, organization: *ours}
      related:
        failure_nodes: [{identifier: approve}]
    - identifier: approve
      unified_job_template:
        name: Repair the drift
        description: The output of the merge job lists every finding. Undeclared drift is repaired only with topology_exact.
        type: workflow_approval
        timeout: 72000  # 20 hours, so that it ends before the next audit
      related:
        success_nodes: [{identifier: repair}]
    - identifier: repair
      unified_job_template: {name: OpenStack repair, type: job_template, organization: *ours}

schedule:
  name: Nightly
  rrule: DTSTART:20260101T020000Z RRULE:FREQ=DAILY;INTERVAL=1
