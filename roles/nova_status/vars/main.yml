---
_nova_status_failing:
  degraded: [degraded, at_risk, outage]
  at_risk: [at_risk, outage]
  outage: [outage]
  never: []
