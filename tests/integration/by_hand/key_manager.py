"""A secret and its container, and a change by hand for every field that an audit watches."""

SERVICES = ("barbican",)
COPIED = ("neutron",)  # an export has no payloads, so it cannot build secrets elsewhere
NOT_IN_USE = set()
LEFT_OUT = {"the contents of secret 'min'."}
SURROUNDINGS = [{"network": {"name": "min"}}]
OPTIONS = {"secret": {"metadata": {"by": "hand"}}}
ELSEWHERE = {}


def minimal(project_name):
    return {
        "secret": ({"name": "min"}, {"payload": "correct horse"}),
        "secret_container": ({"name": "min"}, {"secrets": [{"name": "password", "secret": "min"}]}),
    }
