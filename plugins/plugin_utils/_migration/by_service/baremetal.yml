---
# Rows of `Difference`, which ../differences.py explains.
- modules: [baremetal_node]
  state: present
  harm: silent
  text: >-
    A new node stays `manageable`, with a warning, as making it `available` may erase its disks. Add
    `allow_cleaning: true` for the former outcome.
- modules: [baremetal_node]
  state: present
  text: >-
    A port is added for each of `nics` that an existing node lacks. `properties` leaves other keys alone. A password in
    `driver_info` is written once more, with [its digest](bare-metal.md#passwords), and then only when it changes.
- modules: [baremetal_node]
  state: absent
  text: Only the node's own ports go with it, whatever `nics` names.
- modules: [baremetal_node_action]
  omitted: [maintenance]
  harm: silent
  text: Without `maintenance`, a node stays in maintenance, and is then neither deployed nor undeployed.
- modules: [baremetal_node_action]
  text: >-
    Only `state: absent` undeploys, and never with `deploy: false`. A task that would deploy or undeploy is refused if it
    also starts maintenance or powers the node off. Another `image_source` on a deployed node needs `rebuild: true`.
- modules: [baremetal_node_action]
  given: [power]
  harm: silent
  text: A given `power` always applies, and an omitted one only to a task with `deploy` off that asks for nothing else.
- modules: [baremetal_inspect]
  text: An available node needs `allow_cleaning`, as it may be cleaned on its way back.
- modules: [baremetal_port]
  state: present
  given: [local_link_connection]
  text: Keys that `local_link_connection` leaves out stay as they are.
- modules: [baremetal_port]
  missing_returns: [port.location]
  text: openstack.cloud documents that key, but does not return it either.
- modules: [baremetal_port_info]
  missing_returns: [ports.location]
  text: openstack.cloud documents that key, but does not return it either.
- modules: [baremetal_deploy_template]
  missing_returns: [template.location]
  text: openstack.cloud documents that key, but does not return it either.
- modules: [baremetal_port_group]
  state: present
  given: [node]
  harm: silent
  text: Another `node` moves the group there.
