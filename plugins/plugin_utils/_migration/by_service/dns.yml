---
# Rows of `Difference`, which ../differences.py explains.
- modules: [dns_zone]
  listed: false
  text: >-
    Letter case and the final dot of `name` do not matter, and a new zone is named in lower case. A zone in ERROR is sent
    to the name servers again.
- modules: [dns_zone]
  state: present
  given: [type]
  text: Another `type` needs `allow_replace`.
- modules: [recordset]
  listed: false
  text: >-
    `name` may be relative to the zone, or `@`. A record set is known by its name and type, and there are more types.
    Records are compared by meaning, and written in [one spelling](dns.md#records).
- modules: [recordset]
  state: present
  equal: {recordset_type: txt}
  harm: silent
  text: TXT data that is not in double quotes is the text itself, so a backslash in it is no escape.
- modules: [recordset]
  state: absent
  omitted: [recordset_type]
  text: Without `recordset_type`, a name that has record sets of several types is an error.
