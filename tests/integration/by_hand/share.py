"""Manila's kinds with entries that say as little as they can, and a change by hand for every watched field."""

SERVICES = ("manila",)
COPIED = ("manila",)
NOT_IN_USE = set()
LEFT_OUT = set()
SURROUNDINGS = []


def minimal(project_name):
    return {
        "share_network": ({"name": "min"}, {}),
        "share": ({"name": "min"}, {"size": 1}),
        "share_access": ({"share": "min", "access_to": "192.0.2.0/24"}, {}),
    }


OPTIONS = {
    "share_network": {"description": "by hand"},
    "share": {"description": "by hand", "metadata": {"by": "hand"}},
    "share_access": {"access_level": "ro"},
}
ELSEWHERE = {"it takes an admin": {"share": ("is_public",)}}
