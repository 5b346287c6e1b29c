---
lb_rolling_update_member: "{{ inventory_hostname }}"
lb_rolling_update_delegate: localhost
lb_rolling_update_drain_seconds: 5
lb_rolling_update_timeout: 180
lb_rolling_update_unready_statuses: [DRAINING, ERROR]
