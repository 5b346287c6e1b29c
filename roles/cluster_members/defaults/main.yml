---
cluster_members_odd: true
cluster_members_identity: {}
