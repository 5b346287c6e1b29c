---
# Always the same host, so that its lock keeps two loads apart and it knows what an interrupted run has kept.
_nova_restore_loader: "{{ nova_ha_controllers | min }}"
_nova_restore_despite: "{{ nova_restore_despite.split(',') if nova_restore_despite is string else nova_restore_despite }}"
_nova_restore_keeps: "{{ inventory_hostname == _nova_restore_loader and 'no_copy' not in _nova_restore_despite }}"
