"""The HTTP layer of the web tool. Any page in the user's browser can reach a local port, so no request is trusted."""

import json
import re
import socket
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple

from svw.output.html import BASE_POLICY, THEME_PATH
from svw.web.api import Api
from svw.workspace.files import MEGABYTE
from svwcore.errors import LimitError, SvwError

ADDRESS = "127.0.0.1"
MAX_REQUEST_BYTES = 2 * MEGABYTE
IDLE_TIMEOUT_SECONDS = 30
_MAX_DISCARDED_BYTES = 100 * MEGABYTE
# Any port is valid, because a tunnel may change it. Any other host name indicates DNS rebinding.
_LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
ASSET_PATHS = (
    THEME_PATH,
    *(path for path in Path(__file__).with_name("static").iterdir() if path.suffix in _MEDIA_TYPES),
)
_HEADERS = {
    "Content-Security-Policy": (
        f"{BASE_POLICY}; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Response(NamedTuple):
    body: bytes
    media_type: str

    @classmethod
    def from_json(cls, value: object) -> Response:
        return cls(json.dumps(value, separators=(",", ":")).encode(), "application/json")


class HttpError(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Server(ThreadingTCPServer):
    """Unlike `HTTPServer`, this makes no reverse DNS lookup, which can take seconds."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN  # The default backlog of 5 resets the connections of a burst of clients.
    allow_reuse_address = sys.platform != "win32"  # On Windows it would let two programs bind one port.

    def __init__(self, api: Api, port: int) -> None:
        self.endpoints = {f"/api/{name}": endpoint for name, endpoint in api.endpoints.items()}
        # Assets are read once, so that no request accesses the file system.
        self.pages = {f"/{path.name}": Response(path.read_bytes(), _MEDIA_TYPES[path.suffix]) for path in ASSET_PATHS}
        self.pages |= {"/": self.pages.pop("/tool.html"), "/api/models": Response.from_json(api.list_models())}
        super().__init__((ADDRESS, port), _Handler)
        self.url = f"http://{ADDRESS}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # Closing a tab is not an error.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    timeout = IDLE_TIMEOUT_SECONDS
    disable_nagle_algorithm = True  # Otherwise a body waits 40 ms for its headers to be acknowledged.

    def _dispatch_request(self) -> None:
        length = self.headers.get("Content-Length", "")
        self._unread_bytes = int(length) if re.fullmatch("[0-9]{1,18}", length) else None
        try:
            self._validate_origin()
            self._write_response(HTTPStatus.OK, self._route_request(self.path.partition("?")[0]))
        except HttpError as error:
            self.close_connection = True
            self._write_response(error.status, Response.from_json({"error": str(error)}))
        self._discard_body()

    do_GET = do_HEAD = do_POST = _dispatch_request

    def log_message(self, format: str, *args: Any) -> None:
        """Disable logging, because each keystroke is a request."""

    def _validate_origin(self) -> None:
        host = ",".join(self.headers.get_all("Host", ()))
        if not _LOOPBACK_HOST.fullmatch(host):
            raise HttpError(HTTPStatus.FORBIDDEN, f"Host must be a loopback address, as in {self.server.url}")
        if self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise HttpError(HTTPStatus.FORBIDDEN, f"Origin must be http://{host}")

    def _route_request(self, path: str) -> Response:
        if path not in self.server.endpoints and path not in self.server.pages:
            raise HttpError(HTTPStatus.NOT_FOUND, "unknown path")
        if path not in (self.server.endpoints if self.command == "POST" else self.server.pages):
            raise HttpError(HTTPStatus.METHOD_NOT_ALLOWED, f"{path} does not allow {self.command}")
        if path in self.server.pages:
            return self.server.pages[path]
        try:
            return Response.from_json(self.server.endpoints[path](self._read_json()))
        except LimitError as error:
            raise HttpError(HTTPStatus.CONTENT_TOO_LARGE, str(error)) from None
        except SvwError as error:
            raise HttpError(HTTPStatus.BAD_REQUEST, str(error)) from None

    def _read_json(self) -> object:
        if self.headers.get_content_type() != "application/json":  # A cross-site form cannot send this type.
            raise HttpError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Content-Type must be application/json")
        if self._unread_bytes is None:
            raise HttpError(HTTPStatus.LENGTH_REQUIRED, "Content-Length is missing or invalid")
        if self._unread_bytes > MAX_REQUEST_BYTES:
            raise LimitError(f"the request is larger than the limit of {MAX_REQUEST_BYTES // MEGABYTE} MB")
        body, self._unread_bytes = self.rfile.read(self._unread_bytes), 0
        try:
            return json.loads(body)
        except (ValueError, RecursionError) as error:
            raise HttpError(HTTPStatus.BAD_REQUEST, f"the request is not valid JSON: {error}") from None

    def _write_response(self, status: HTTPStatus, response: Response) -> None:
        body, media_type = response
        self.send_response(status)
        headers = {**_HEADERS, "Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(body))}
        if status == HTTPStatus.METHOD_NOT_ALLOWED:
            headers["Allow"] = "GET, HEAD" if self.command == "POST" else "POST"
        if self.close_connection:
            headers["Connection"] = "close"
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def _discard_body(self) -> None:
        """Drain the request: closing with unread bytes resets the connection, and the client loses the response."""
        remaining_bytes = min(self._unread_bytes or 0, _MAX_DISCARDED_BYTES)
        while remaining_bytes and (chunk := self.rfile.read(min(remaining_bytes, MEGABYTE))):
            remaining_bytes -= len(chunk)
