from tests.support.api import Api


def read(reader):
    """A trait counts as the test's if its name holds the project's id."""
    names = reader.request("placement", "/traits?name=startswith:CUSTOM_").json()["traits"]
    yield from (("trait", {"id": name}) for name in names if reader.project.id.upper() in name)


API = Api("placement", read, microversion=("placement", "1.6"), needs_admin=True)
