---
minor_changes:
  - image - ``volume`` has Cinder copy a volume to the image. A rerun takes up a copy that was under way.
  - >-
    lb_health_monitor_info, lb_l7policy_info, lb_l7rule_info, lb_listener_info, lb_member_info, lb_pool_info - add
    ``all_projects``.
bugfixes:
  - image - a replacement no longer takes over the id of the old image's encryption key, which Glance deletes with that image.
