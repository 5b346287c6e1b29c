---
# Rows of `Difference`, which ../differences.py explains.
- modules: [image_info, networks_info, port_info, project_info, routers_info, server_info, subnets_info]
  given: [filters]
  harm: silent
  text: "`filters` are compared with the result's attributes, under the result's names."
