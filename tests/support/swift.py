"""A project's Swift account, read and changed behind the modules' back."""

import hashlib
import json
from urllib.parse import quote

from tests.lab.layout import url


class Account:
    def __init__(self, project):
        self.session, self.root = project.sdk.session, f"{url('swift')}/v1/AUTH_{project.id}"

    def request(self, method, path, **details):
        return self.session.request(f"{self.root}%2F{quote(path, safe='')}", method, raise_exc=False, **details)

    def put(self, path, data=b"", headers=None, **params):
        self.request("PUT", path, data=data, headers=headers, params=params).raise_for_status()

    def post(self, path, headers):
        self.request("POST", path, headers=headers).raise_for_status()

    def get(self, path):
        """The content, or None if there is no such object."""
        answer = self.request("GET", path)
        return None if answer.status_code == 404 else answer.content

    def headers(self, path):
        return self.request("HEAD", path).headers

    def names(self, container=""):
        answer = self.request("GET", container, params={"format": "json"})
        return [] if answer.status_code == 404 else [row["name"] for row in answer.json()]

    def put_segments(self, prefix, pieces):
        """Returns the rows of their manifest."""
        self.put(prefix.partition("/")[0])
        for position, piece in enumerate(pieces):
            self.put(f"{prefix}/{position:03}", piece)
        return [
            {"path": f"{prefix}/{position:03}", "etag": hashlib.md5(piece).hexdigest()}
            for position, piece in enumerate(pieces)
        ]

    def put_manifest(self, path, rows):
        self.put(path, json.dumps(rows), **{"multipart-manifest": "put"})
