"""A small editor that talks to a real `promptlint server`. It shares no code with the server."""

import json
import re
import subprocess
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

CAPABILITIES = {
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "inlayHint": {"refreshSupport": True},
    },
    "textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}},
}


class Editor:
    """Files are named from the root. Lines count from 0, as in the protocol."""

    def __init__(self, command, root, capabilities=CAPABILITIES):
        self.root = root
        self.process = subprocess.Popen([*command, "server"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.buffers, self.versions, self.published, self.messages = {}, {}, {}, []
        self._ids = count(1)
        self.request("initialize", processId=None, rootUri=root.as_uri(), capabilities=capabilities)
        self.notify("initialized")

    def quit(self):
        self.request("shutdown")
        self.notify("exit")
        self.process.communicate(timeout=60)
        return self.process.returncode

    def type(self, name, text):
        """Give a buffer new text, and open it if need be."""
        self.versions[name] = self.versions.get(name, 0) + 1
        document = {**self._document(name), "version": self.versions[name]}
        if name in self.buffers:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.notify("textDocument/didOpen", textDocument={**document, "languageId": "", "text": text})
        self.buffers[name] = text

    def open(self, name):
        self.type(name, (self.root / name).read_bytes().decode("utf-8-sig"))

    def close(self, name):
        del self.buffers[name]
        self.notify("textDocument/didClose", textDocument=self._document(name))

    def diagnostics(self, name):
        self.hover(name, 0)  # the answer comes after the check
        return self.published.get(name, {"diagnostics": []})["diagnostics"]

    def codes(self, name):
        return [diagnostic.get("code") for diagnostic in self.diagnostics(name)]

    def hints(self, name):
        hints = self.request("textDocument/inlayHint", textDocument=self._document(name), range=_lines(0, 10**6))
        return [(hint["position"]["line"], hint["label"]) for hint in hints]

    def hover(self, name, line):
        position = {"line": line, "character": 0}
        found = self.request("textDocument/hover", textDocument=self._document(name), position=position)
        return found and found["contents"]["value"]

    def actions(self, name, line):
        place = {"textDocument": self._document(name), "range": _lines(line, line)}
        return self.request("textDocument/codeAction", **place, context={"diagnostics": []})

    def choose(self, name, line, start_of_title):
        """Apply the first such action to the buffers."""
        action = next(action for action in self.actions(name, line) if action["title"].startswith(start_of_title))
        if "edit" not in action:
            action = self.request("codeAction/resolve", **action)
        for change in action.get("edit", {}).get("documentChanges", ()):
            self._apply(change)

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        number = next(self._ids)
        self._send(id=number, method=method, **({"params": params} if params else {}))
        while True:
            message = self.receive()
            if "method" not in message and message["id"] == number:
                assert "error" not in message, message
                return message["result"]

    def receive(self):
        headers = b"".join(iter(lambda: self.process.stdout.readline().strip(), b""))
        message = json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", headers)[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[self._name(message["params"]["uri"])] = message["params"]
        elif message.get("method") == "window/showMessage":
            self.messages.append(message["params"]["message"])
        elif "method" in message and "id" in message:
            self._send(id=message["id"], result=None)
        return message

    def _apply(self, change):
        if change.get("kind") == "create":
            self.type(self._name(change["uri"]), "")
            return
        name = self._name(change["textDocument"]["uri"])
        if name not in self.buffers:
            self.open(name)
        assert change["textDocument"]["version"] in (None, self.versions[name])
        text = self.buffers[name]
        for edit in reversed(change["edits"]):
            start, end = (_offset(text, edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        self.type(name, text)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _document(self, name):
        return {"uri": (self.root / name).as_uri()}

    def _name(self, uri):
        return Path(url2pathname(urlsplit(uri).path)).relative_to(self.root).as_posix()


def _lines(first, last):
    return {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}


def _offset(text, position):
    lines = text.split("\n")
    before = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position["line"]]) + len(before)
