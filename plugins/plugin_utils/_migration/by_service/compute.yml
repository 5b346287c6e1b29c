---
# Rows of `Difference`, which ../differences.py explains.
- modules: [keypair]
  state: present
  given: [public_key, public_key_file]
  text: "Another key under the same name needs `allow_replace` or `state: replace`."
- modules: [keypair]
  state: present
  omitted: [public_key, public_key_file]
  text: A generated key is 3072-bit RSA, made where the module runs.
- modules: [compute_flavor]
  state: present
  text: The description and extra specs change in place. Other sizes need `allow_replace`.
- modules: [server_group]
  state: present
  given: [policy, rules]
  text: Another policy or rule needs `allow_replace`.
- modules: [server]
  state: present
  omitted: [auto_ip, floating_ips, floating_ip_pools]
  harm: silent
  text: "It gets no floating IP unless one is asked for. Add `auto_ip: true` to keep getting one."
- modules: [server]
  state: present
  equal: {auto_ip: false}
  harm: silent
  text: "`auto_ip: false` removes no address."
- modules: [server]
  state: present
  given: [nics]
  equal: {auto_ip: true}
  text: With several routed interfaces, `auto_ip` needs one of `nics` to be flagged.
- modules: [server]
  state: present
  given: [nics, volumes, floating_ips, floating_ip_pools]
  harm: destructive
  text: >-
    Given `nics`, `volumes`, `floating_ips` and `floating_ip_pools` are exact and change in place, so what they leave
    out is detached. `nics: []` means no interface.
- modules: [server]
  state: present
  given: [network]
  harm: destructive
  text: If the server's sole interface is on another `network`, it moves.
- modules: [server]
  state: present
  given: [flavor, flavor_ram, image, boot_volume, key_name, availability_zone]
  harm: destructive
  text: A changed `flavor` resizes. A changed image, boot volume, key, zone or group fails without `allow_replace`.
- modules: [server]
  state: present
  omitted: [network, nics]
  text: With no `network` or `nics` and several networks, the task fails and lists them.
- modules: [server]
  given: [image_exclude]
  text: Images match by exact name, so `image_exclude` only refuses a name that contains it, and has no default.
- modules: [server]
  state: present
  given: [security_groups]
  text: "`security_groups` leaves a port that has a name alone, unless the server has no other."
- modules: [server]
  listed: false
  text: >-
    Omitted `tags`, `nics` and `volumes` are untouched. Floating IPs work with `wait: false`, which then waits for the
    boot. The result adds `server.interfaces`.
- modules: [server]
  listed: false
  text: "`userdata` that is a mapping or a list is refused; pass it through `to_json`."
- modules: [server, server_info, server_metadata]
  registered: true
  text: "`user_data` is always null in the result."
- modules: [server_action]
  text: An action that Nova undoes fails. An open resize is confirmed first.
- modules: [server_action]
  listed: false
  text: It returns `server`. `rebuild` without `image` uses the present one.
- modules: [server_metadata]
  listed: false
  text: "Empty `metadata` is an error. With `state: absent`, a missing server is `ok`."
- modules: [server_info]
  listed: false
  text: "`detailed` has no effect; servers always come in full."
- modules: [server_volume]
  state: present
  text: A volume that another server has is an error that names it. `device` is used only when attaching.
- modules: [host_aggregate]
  text: "`name` is a name or UUID, not the numeric id. Ids in the result are text."
- modules: [host_aggregate]
  state: present
  given: [metadata, hosts]
  harm: destructive
  text: "`metadata` is exact and never drops the zone. Unknown `hosts` are refused before any write."
- modules: [host_aggregate]
  equal: {availability_zone: false}
  text: Removing its zone needs `allow_replace`, as Nova refuses that in place.
