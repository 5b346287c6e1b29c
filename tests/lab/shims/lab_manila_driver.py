"""Manila's dummy driver, whose shares can pretend to hold data."""

from manila import exception
from manila.tests.share.drivers import dummy


class Driver(dummy.DummyDriver):
    def shrink_share(self, share, new_size, share_server=None):
        """A description such as "holds 3" gives the GiB in use, below which real drivers refuse to shrink."""
        word, _space, used = (share["display_description"] or "").partition(" ")
        if word == "holds" and new_size < int(used):
            raise exception.ShareShrinkingPossibleDataLoss(share_id=share["share_id"])
