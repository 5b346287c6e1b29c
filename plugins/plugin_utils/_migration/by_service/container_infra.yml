---
# Rows of `Difference`, which ../differences.py explains.
- modules: [coe_cluster]
  state: present
  given: [node_count]
  harm: destructive
  text: Another `node_count` resizes the cluster, where openstack.cloud fails. It counts the default node group only.
- modules: [coe_cluster]
  state: present
  text: >-
    A cluster is known by its name alone. Another `cluster_template_id` needs `allow_replace`, where openstack.cloud
    builds a second cluster of that name.
- modules: [coe_cluster]
  state: absent
  given: [cluster_template_id]
  harm: destructive
  text: The cluster of that name is deleted, whatever its template.
- modules: [coe_cluster_template]
  harm: destructive
  text: >-
    A template is known by its name alone, whatever its `image_id` and `coe`. One that no cluster uses is changed in
    place, where openstack.cloud fails or makes a second one.
- modules: [coe_cluster, coe_cluster_template]
  registered: true
  harm: silent
  text: The result hides the passwords in labels and in the URLs of proxies.
