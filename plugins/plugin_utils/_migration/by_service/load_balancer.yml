---
# Rows of `Difference`, which ../differences.py explains.
- modules: [loadbalancer]
  state: present
  omitted: [assign_floating_ip, floating_ip_address, floating_ip_network]
  text: "Omitting the floating IP options leaves the address alone; `assign_floating_ip: false` removes it."
- modules: [loadbalancer]
  state: present
  given: [floating_ip_address]
  text: "`floating_ip_address` must be an address that the project has, and one in use needs `allow_move`."
- modules: [loadbalancer]
  state: absent
  omitted: [delete_floating_ip]
  harm: destructive
  text: "Deleting it releases a floating IP that was allocated for it, unless `delete_floating_ip: false`."
- modules: [loadbalancer]
  state: present
  registered: true
  text: The result's `floating_ip` is null when it has none.
- modules: [lb_listener, lb_pool, lb_health_monitor]
  text: "A name is looked up only inside the given parent. Defaults such as `protocol: HTTP` apply only on creation."
- modules: [lb_pool]
  listed: false
  text: "`listener` and `loadbalancer` may be given together. A pool that its listener has lost is attached again."
- modules: [lb_member]
  listed: false
  text: "`name` is optional. `subnet_id` also takes a name."
- modules: [lb_health_monitor]
  state: present
  given: [http_method, url_path, expected_codes]
  text: HTTP options on another type of monitor are an error.
