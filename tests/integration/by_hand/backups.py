"""A backup whose entry says as little as it can, and a change by hand for every field that an audit watches."""

SERVICES = ("cinder_backup",)
COPIED = ("cinder",)
NOT_IN_USE = set()
LEFT_OUT = {"the contents of volume 'source', volume_backup 'min'."}


def minimal(project_name):
    return {"volume_backup": ({"name": "min"}, {"volume": "source"})}


SURROUNDINGS = [{"volume": {"name": "source", "size": 1}}]
OPTIONS = {"volume_backup": {"description": "by hand", "metadata": {"by": "hand"}}}
ELSEWHERE = {}
