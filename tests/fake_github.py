"""GitHub's REST API on loopback: issue comments, pull requests and the authenticated user, as GitHub documents them."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

BOT = "github-actions[bot]"
# token -> (login, may ask who it is, may write)
TOKENS = {
    "workflow": (BOT, False, True),
    "read-only": (BOT, False, False),
    "app": ("budget-app[bot]", False, True),
    "personal": ("maintainer", True, True),
}
NOT_ACCESSIBLE = (403, {"message": "Resource not accessible by integration"}, {})


class FakeGitHub(HTTPServer):
    """Holds the repository acme/shop, whose pull request 7 is the one with comments."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v3"
        self.link_url = self.url
        self.comments, self.pulls, self.requests = [], [], []
        self.canned = None  # a (status, answer, headers) for every request
        self.failures = []  # each (method, whether it is carried out, answer) spoils one request

    @property
    def writes(self):
        return [method for method, _ in self.requests if method != "GET"]

    def add_comment(self, login, body):
        number = 1000 + len(self.comments)
        user = login and {"login": login}
        self.comments.append({"id": number, "user": user, "body": body, "html_url": f"{self.url}/comment/{number}"})
        return self.comments[-1]

    def answer(self, method, target, headers, payload):
        self.requests.append((method, target))
        if self.failures and self.failures[0][0] == method:
            _, carried_out, failure = self.failures.pop(0)
            if carried_out:
                self._serve(method, target, headers, payload)
            return failure
        return self._serve(method, target, headers, payload)

    def _serve(self, method, target, headers, payload):
        if self.canned:
            return self.canned
        token = headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in TOKENS:
            return 401, {"message": "Bad credentials"}, {}
        login, is_user, may_write = TOKENS[token]
        address = urlsplit(target)
        path, query = address.path.removeprefix("/api/v3"), dict(parse_qsl(address.query))
        if method != "GET" and not may_write:
            return NOT_ACCESSIBLE
        if payload and len(payload["body"]) > 65_536:
            return 422, {"message": "Validation Failed"}, {}
        match method, path:
            case "GET", "/user":
                return (200, {"login": login}, {}) if is_user else NOT_ACCESSIBLE
            case "GET", "/repos/acme/shop/pulls":
                return self._page([p for p in self.pulls if p["head"]["label"] == query.get("head")], path, query)
            case "GET", "/repos/acme/shop/issues/7/comments":
                return self._page(self.comments, path, query)
            case "POST", "/repos/acme/shop/issues/7/comments":
                return 201, self.add_comment(login, payload["body"]), {}
            case "PATCH", _ if found := re.fullmatch(r"/repos/acme/shop/issues/comments/(\d+)", path):
                comment = self.comments[int(found[1]) - 1000]  # with write access, anyone's can be edited
                comment["body"] = payload["body"]
                return 200, comment, {}
        return 404, {"message": "Not Found"}, {}

    def _page(self, items, path, query):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        others = {"prev": page - 1} if page > 1 else {}
        if page * size < len(items):
            others["next"] = page + 1
        links = [
            f'<{self.link_url}{path}?{urlencode(query | {"page": to})}>; rel="{rel}"' for rel, to in others.items()
        ]
        return 200, items[(page - 1) * size : page * size], {"Link": ", ".join(links)} if links else {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer, headers = self.server.answer(self.command, self.path, self.headers, sent and json.loads(sent))
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def fake_github():
    with FakeGitHub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
