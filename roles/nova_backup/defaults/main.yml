---
nova_backup_dir: ~/nova-backups
nova_backup_host: ""
nova_backup_copy: ""
