import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from svw.web.server import ASSET_PATHS, MAX_REQUEST_BYTES

JSON = {"Content-Type": "application/json"}


@pytest.fixture
def send_request(server):
    with closing(HTTPConnection(*server.server_address, timeout=30)) as connection:

        def fetch_response(method, path, body=None, headers=JSON):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

        yield fetch_response


def test_server_listens_on_loopback_only(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


def test_server_serves_page_and_assets(send_request):
    assert send_request("HEAD", "/").text == ""
    page = send_request("GET", "/?from=bookmark")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assets = {path.name: path.read_bytes().decode() for path in ASSET_PATHS}
    names = set(re.findall(r'(?:href="|src="|from "\./)([\w.]+)"', "".join(assets.values())))
    assert names == assets.keys() - {"tool.html"}
    assert all(send_request("GET", f"/{name}").text == assets[name] for name in names)


def test_server_answers_a_burst_of_clients(server):
    def post_check(index):
        with closing(HTTPConnection(*server.server_address, timeout=30)) as connection:
            connection.request("POST", "/api/check", '{"text": "It runs."}', JSON)
            return connection.getresponse().status

    with ThreadPoolExecutor(32) as executor:
        assert list(executor.map(post_check, range(300))) == [200] * 300


def test_server_round_trips_any_string(send_request):
    body = json.loads(send_request("POST", "/api/explain", json.dumps({"texts": ["Wow \ud800\0 🎉"]})).text)
    assert body["explanations"][0]["text"] == "Wow \ud800\0 🎉"


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/static/tool.js", "/report.js"])
def test_server_returns_404_for_file_paths(send_request, path):
    assert send_request("GET", path).status == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "rebound.invalid"}, 403),
        ({"Host": "localhost.rebound.invalid"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_server_validates_host_and_origin(send_request, headers, status):
    assert send_request("GET", "/api/models", None, headers).status == status
    assert send_request("POST", "/api/check", '{"text": ""}', JSON | headers).status == status


@pytest.mark.parametrize(
    ("method", "body", "headers", "status", "message"),
    [
        ("GET", None, {}, 405, "does not allow GET"),
        ("POST", '{"text": ""}', {"Content-Type": "text/plain"}, 415, "application/json"),
        ("POST", "", JSON | {"Content-Length": "-1"}, 411, "Content-Length"),
        ("POST", "{", JSON, 400, "not valid JSON"),
        ("POST", b'"\xff"', JSON, 400, "not valid JSON"),
        ("POST", "[" * 200_000, JSON, 400, "not valid JSON"),
        ("POST", '{"text": "{", "format": "notebook"}', JSON, 400, "notebook"),
        ("POST", " " * 4 * MAX_REQUEST_BYTES, JSON, 413, "limit of 2 MB"),
        ("POST", "", JSON | {"Content-Length": str(10**15)}, 413, "limit of 2 MB"),
    ],
    ids=range(9),
)
def test_server_reports_bad_request_and_serves_the_next(send_request, method, body, headers, status, message):
    response = send_request(method, "/api/check", body, headers)
    assert response.status == status
    assert message in json.loads(response.text)["error"]
    assert send_request("POST", "/api/check", '{"text": "Wow."}').status == 200
