from ansible_collections.plumbline.cloud.plugins.module_utils._engine.store import Store


class Ports:
    """A source that counts its reads, and how often the store uses it as a key."""

    kind = "port"

    def __init__(self, count):
        self.count, self.reads, self.lookups = count, 0, 0

    def __hash__(self):
        self.lookups += 1
        return 1

    def reads_whole(self, many_wanted):
        return False

    def read(self, cloud, filters):
        self.reads += 1
        return [{"id": str(number), "network_id": "shop"} for number in range(self.count)]


def lookups_for_a_repeated_question(count):
    store, ports = Store(), Ports(count)
    store.where(None, ports, {"network_id": "shop"})
    ports.lookups = 0
    assert len(store.where(None, ports, {"network_id": "shop"})) == count
    assert (store.where(None, ports, {"id": "0"}), ports.reads) == ([{"id": "0", "network_id": "shop"}], 1)
    return ports.lookups


def test_a_filtered_listing_is_indexed_only_when_it_is_read():
    assert lookups_for_a_repeated_question(100) == lookups_for_a_repeated_question(1)
