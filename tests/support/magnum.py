"""What a Magnum cluster needs on the lab."""

IMAGE = {"name": "kube", "filename": __file__, "disk_format": "raw", "properties": {"os_distro": "lab"}}
TEMPLATE = {"coe": "kubernetes", "image_id": "kube", "flavor_id": "m1.tiny", "master_flavor_id": "m1.tiny"}
GIVEN = [{"image": IMAGE}, {"coe_cluster_template": {"name": "small", "is_master_lb_enabled": True, **TEMPLATE}}]
