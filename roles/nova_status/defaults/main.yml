---
nova_status_file: nova-status.json
nova_status_backup_days: 8
nova_status_fail_on: at_risk
nova_status_members: 0
nova_status_leaving: ""
nova_status_await_images: true
nova_status_await_timeout: 600
