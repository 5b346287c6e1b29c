---
# test_operations.py adds these last.
nova_ha_vip_manager: keepalived
nova_ha_tls: "{{ test_tls }}"
