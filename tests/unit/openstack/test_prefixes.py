import ipaddress

from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.network.prefixes import merged, minus
from hypothesis import given, settings
from hypothesis import strategies as st

PREFIXES = st.lists(
    st.builds(
        lambda host, length: str(ipaddress.ip_network(f"10.0.0.{host}/{length}", strict=False)),
        st.integers(0, 63),
        st.integers(26, 32),
    ),
    max_size=5,
)


def addresses(prefixes):
    return {address for prefix in prefixes for address in ipaddress.ip_network(prefix)}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(PREFIXES, PREFIXES)
def test_the_difference_holds_exactly_the_other_addresses_in_the_fewest_prefixes(held, others):
    rest = minus(held, others)
    assert addresses(rest) == addresses(held) - addresses(others)
    assert rest == merged(map(str, addresses(rest)))
