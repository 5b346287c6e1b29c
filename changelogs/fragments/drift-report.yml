---
minor_changes:
  - Drift reports carry ``undeclared`` in JSON, JUnit, HTML, the published counts and merged fleet reports. They list first
    what exposes or endangers the stack, and say "found" and "declared".
  - audit, merge_audits, drift_report - each finding is printed in a line or two, instead of a JSON diff.
  - drift_report - new options ``undeclared_is_drift``, ``console``, ``publish`` and ``max_age``.
breaking_changes:
  - audit - undeclared drift makes the status ``drifted`` and fails the run. For the former verdict set
    ``audit_undeclared_is_drift=false``.
  - merge_audits - a slice that is more than six hours old is an error. Raise ``audit_max_age`` if a run takes longer.
  - A slice of an AWX job no longer publishes ``topology`` or ``drift``, which held only the slice that ended last. Use
    ``merge_audits`` for ``drift``, and add up ``topology_slice_*`` for ``topology``.
bugfixes:
  - drift callback - a resource that differs in two clouds, regions or projects is listed for each, with its ``target``.
  - drift callback - a command that stops between two playbooks no longer leaves the first one's report as the verdict.
