---
unit_state_refresh: restarted
unit_state_settle: "true"
