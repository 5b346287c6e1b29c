---
# Users of its own, but the first cloud's region.
nova_ha_hostnames: {public: 10.77.0.20}
nova_ha_existing: "{{ test_existing | combine({'keystone': {'user_suffix': '-two'}}, recursive=true) }}"
