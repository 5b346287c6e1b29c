"""Opens a console as its page would."""

import socket
import ssl
import struct
from urllib.parse import parse_qs, urlsplit

# In SPICE the client speaks first: version 2.2, a new session's main channel, no capabilities.
SPICE_LINK = b"REDQ" + struct.pack("<IIIIBBIII", 2, 2, 18, 0, 1, 0, 0, 0, 18)
BINARY_FRAME, MASKED, NO_MASK = 0x82, 0x80, bytes(4)


def greeting(page, authorities):
    """The start of the guest's first answer."""
    url = urlsplit(page)
    target = parse_qs(url.query).get("path", [f"?{url.query}"])[0]
    connection = socket.create_connection((url.hostname, url.port), timeout=60)
    if url.scheme == "https":
        connection = ssl.create_default_context(cafile=authorities).wrap_socket(
            connection, server_hostname=url.hostname
        )
    with connection, connection.makefile("rb") as answer:
        connection.sendall(
            f"GET /{target} HTTP/1.1\r\nHost: {url.netloc}\r\nOrigin: {url.scheme}://{url.netloc}\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: binary\r\n\r\n".encode()
        )
        while answer.readline().strip():
            pass
        if "spice" in url.path:
            connection.sendall(bytes([BINARY_FRAME, MASKED | len(SPICE_LINK)]) + NO_MASK + SPICE_LINK)
        return answer.read(8)
