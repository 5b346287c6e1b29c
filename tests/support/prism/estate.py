"""What the stand-in for Prism Central holds, in the API's words. Tests change it behind the modules' back."""

import copy
import uuid

GIB = 1 << 30
VM = "vmm.v4.ahv.config.Vm"


def typed(object_type, **attributes):
    return {"$objectType": object_type, "$reserved": {"$fv": "v4.r0"}, **attributes}


class Collection(dict):
    """Objects by id."""

    def __init__(self, object_type, id_key="extId"):
        self.object_type, self._id_key = object_type, id_key

    def add(self, **attributes):
        new_id = str(uuid.uuid4())
        self[new_id] = typed(self.object_type, **attributes, **{self._id_key: new_id})
        return new_id

    def named(self, name):
        (found,) = (one for one in self.values() if one["name"] == name)
        return found


class Estate:
    """Three Prism Elements, each with a subnet `machines` and a container `fast`, and a few shared things."""

    def __init__(self):
        self.vms = Collection(VM)
        self.images = Collection("vmm.v4.content.Image")
        self.categories = Collection("prism.v4.config.Category")
        self.clusters = Collection("clustermgmt.v4.config.Cluster")
        self.subnets = Collection("networking.v4.config.Subnet")
        self.containers = Collection("clustermgmt.v4.config.StorageContainer", "containerExtId")
        self.volume_groups = Collection("volumes.v4.config.VolumeGroup")
        self.projects = {str(uuid.uuid4()): "platform"}
        self.gpus = {}  # by Prism Element, then by "physical" or "virtual"
        self.creations = {}  # by machine, the body that made it: user data and the project cannot be read back
        self.clusters.add(name="central", config={"clusterFunction": ["PRISM_CENTRAL"]})
        for name in ("pe-a", "pe-b", "pe-c"):
            element = self.clusters.add(
                name=name, config={"clusterFunction": ["AOS"], "buildInfo": {"version": "7.0.1"}}
            )
            self.subnets.add(name="machines", subnetType="VLAN", clusterReference=element)
            self.containers.add(name="fast", clusterExtId=element)
        self.subnets.add(name="overlay", subnetType="OVERLAY")
        card = {"deviceId": 7864, "deviceName": "Tesla T4", "vendorName": "kNvidia", "type": "PASSTHROUGH_COMPUTE"}
        share = {"deviceId": 230, "deviceName": "GRID T4-2Q", "vendorName": "Nvidia", "type": "VIRTUAL"}
        self.gpus[self.clusters.named("pe-a")["extId"]] = {"physical": [card, card], "virtual": [share]}
        for name in ("debian-13", "debian-14"):
            self.add_image(name)
        self.images.add(name="installer.iso", type="ISO_IMAGE", sizeBytes=GIB)
        self.add_category("Environment", "Dev")
        self.add_category("Environment", "Production")

    def add_category(self, key, value, **more):
        return self.categories.add(key=key, value=value, type="USER", **more)

    def add_image(self, name, categories=()):
        more = {"categoryExtIds": list(categories)} if categories else {}
        return self.images.add(name=name, type="DISK_IMAGE", sizeBytes=3 * GIB, **more)

    def add_vm(self, name, categories=()):
        more = {"categories": [{"extId": one} for one in categories]} if categories else {}
        return self.vms.add(name=name, powerState="ON", cluster={"extId": self.clusters.named("pe-a")["extId"]}, **more)

    def clone_vm(self, original, name):
        """As in Nutanix's published answer to a cloning: it keeps the categories, and names its source."""
        kept = {key: copy.deepcopy(value) for key, value in original.items() if key != "extId"}
        source = typed("vmm.v4.ahv.config.VmSourceReference", entityType="VM", extId=original["extId"])
        return self.vms.add(**kept | {"name": name, "source": source})

    def attach_volume_group(self, vm, disks=1):
        """As a storage driver does for a persistent volume."""
        group = self.volume_groups.add(name="pvc")
        for _disk in range(disks):
            backing = typed("vmm.v4.ahv.config.ADSFVolumeGroupReference", volumeGroupExtId=group)
            vm["disks"].append({"diskAddress": {"busType": "SCSI", "index": len(vm["disks"])}, "backingInfo": backing})
        return group

    def attach_disk(self, vm):
        """As an operator does by hand."""
        address, backing = {"busType": "SCSI", "index": len(vm["disks"])}, typed("vmm.v4.ahv.config.VmDisk")
        vm["disks"].append({"extId": str(uuid.uuid4()), "diskAddress": address, "backingInfo": backing})
        return vm["disks"][-1]["extId"]

    def category_names(self, holder=None):
        """Of a machine or an image, or else all."""
        ids = self.categories if holder is None else category_ids(holder)
        return sorted("{key}:{value}".format(**self.categories[one]) for one in ids)


def volume_group_of(disk):
    return disk["backingInfo"].get("volumeGroupExtId")


def category_ids(holder):
    return holder.get("categoryExtIds") or [one["extId"] for one in holder.get("categories", ())]
