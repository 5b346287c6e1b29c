"""A stand-in for Prism Central on loopback, over TLS. No real one can run in a test."""

import base64
import json
import re
import ssl
import subprocess
import threading
import time
import uuid
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from .api import VMS, Api, Call, Refusal, Reply

USERNAME, PASSWORD, API_KEY = "operator", "stand-in pässword", "stand-in-key"
_BASIC = "Basic " + base64.b64encode(f"{USERNAME}:{PASSWORD}".encode()).decode()


def make_certificates(directory):
    """A private CA, in ca.pem, and a certificate from it for 127.0.0.1."""
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for command in (
        f"{new} -subj /CN=stand-in-ca -addext keyUsage=keyCertSign -keyout ca.key -out ca.pem",
        f"{new} -subj /CN=stand-in -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 "
        "-addext basicConstraints=CA:FALSE -keyout server.key -out server.pem",
    ):
        subprocess.run(command.split(), cwd=directory, check=True, capture_output=True)
    return directory


class Prism(Api):
    def __init__(self, certificates):
        super().__init__()
        self.calls = []
        self.limits_rates = False  # true enforces the rates of a recorded pc.2024.3, which makes tests slow
        self.sessions = set()  # clearing it ends them
        self.logins = 0
        self.lock = threading.RLock()
        self._interceptions = []
        self._arrivals = defaultdict(list)
        self._server = _Server(self, certificates)
        self.port, self.ca_cert = self._server.server_port, str(certificates / "ca.pem")
        self.options = {
            "nutanix_host": "127.0.0.1",
            "nutanix_port": self.port,
            "nutanix_username": USERNAME,
            "nutanix_password": PASSWORD,
            "ca_cert": self.ca_cert,
        }
        self.environment = {
            f"NUTANIX_{name.removeprefix('nutanix_').upper()}": str(value) for name, value in self.options.items()
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def intercept(self, method, pattern, handle, times=1):
        """`handle` answers the next matching calls. It may use `answer`, and returns None to drop the connection."""
        self._interceptions += [(method, pattern, handle)] * times

    def sent(self, method, pattern):
        return [call for call in self.calls if call.method == method and re.fullmatch(pattern, call.path)]

    @property
    def writes(self):
        return [call for call in self.calls if call.method != "GET" and not call.path.endswith("/list")]

    def serve(self, call):
        with self.lock:
            self.calls.append(call)
            self.advance()
            overall, own = (30, 2 if self.sent("GET", VMS)[-1:] == [call] else 10) if self.limits_rates else (999, 999)
            api = call.method, re.sub(r"/[^/]{36,}", "", call.path)
            logs_in = call.headers.get("authorization") == _BASIC or call.headers.get("x-ntnx-api-key") == API_KEY
            if not logs_in and self.sessions.isdisjoint(call.headers.get("cookie", "").split("; ")):
                call.reply = Reply(401, "Authentication required.")
            elif not (self._admits("all", overall) and self._admits(api, own)):
                call.reply = Refusal(429, "PLAT-10003", "Too many requests.", "RATE_LIMIT_EXCEEDED").reply(call.path)
            else:
                call.reply = self._handler(call)(call)
            if call.reply:
                call.reply.headers |= {"X-Ratelimit-Limit": overall, "X-Api-Ratelimit-Limit": own}
            if call.reply and logs_in:
                self.logins += 1
                self.sessions.add(cookie := f"NTNX_IAM_SESSION={uuid.uuid4().hex}|==")
                call.reply.headers["Set-Cookie"] = f"{cookie}; Expires=Fri, 01 Jan 2100 00:00:00 GMT; Path=/; Secure"
            return call.reply

    def _admits(self, api, limit):
        now = time.monotonic()
        recent = self._arrivals[api] = [one for one in self._arrivals[api] if one > now - 1]
        if len(recent) >= limit:
            return False
        recent.append(now)
        return True

    def _handler(self, call):
        for place, (method, pattern, _handle) in enumerate(self._interceptions):
            if method == call.method and re.fullmatch(pattern, call.path):
                return self._interceptions.pop(place)[2]
        return self.answer


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, prism, certificates):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.prism, self._tls = prism, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(certificates / "server.pem", certificates / "server.key")

    def finish_request(self, request, client_address):
        # Clients hang up when they distrust the certificate, and when they are killed.
        with suppress(OSError), self._tls.wrap_socket(request, server_side=True) as secured:
            super().finish_request(secured, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.command, unquote(url.path), dict(parse_qsl(url.query)), headers, json.loads(sent or "null"))
        reply = self.server.prism.serve(call)
        if reply is None:
            self.close_connection = True
            return
        is_text = isinstance(reply.body, str)
        content = b"" if reply.body is None else (reply.body if is_text else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/html" if is_text else "application/json")
        for name, value in (reply.headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = _serve  # noqa: N815

    def log_message(self, *arguments):
        pass
