---
nova_ha_region: RegionTwo
nova_ha_secrets: "{{ test_secrets | combine({'nova': 'hush-changed'}) }}"
