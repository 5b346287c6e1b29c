---
running_units_absent: []
running_units_balanced: []
running_units_balancers: []
running_units_in_turn: true
running_units_timeout: 600
running_units_idle_timeout: 3600
running_units_awaited: []
