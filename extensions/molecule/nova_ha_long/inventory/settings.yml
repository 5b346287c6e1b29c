---
all:
  vars:
    test_checks: [migration, answers, changes, secrets, crash, recovery, gateway, secrets]
