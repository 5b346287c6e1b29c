---
# test_operations.py moves the database from the internal network to the public one.
nova_ha_networks:
  public: 10.77.0.0/24
  internal: 10.77.1.0/24
  tunnel: 10.77.2.0/24
  database: 10.77.0.0/24
