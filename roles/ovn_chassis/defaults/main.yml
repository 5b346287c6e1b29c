---
ovn_chassis_datapath: system
ovn_chassis_gateway: true
ovn_chassis_metadata_overrides: {}
