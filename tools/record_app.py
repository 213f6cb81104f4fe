#!/usr/bin/env python3
"""Record the first request that an app sends, or what an MCP server lists.

    record_app.py FOLDER COMMAND...             an app
    record_app.py --server FOLDER COMMAND...    an MCP server on standard input and output

The command runs in FOLDER in private network and PID namespaces, with an empty HOME and dummy keys. All that it can
reach is a recorder on loopback. It can read and write files as you can, so give it only apps that you trust.
Needs Linux, util-linux and iproute2.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from typing import Any

from promptlint.clients.recorder import DUMMY_KEY, KEY_VARIABLES, URL_VARIABLES, Recorder

Json = dict[str, Any]

NO_TELEMETRY = {"OTEL_SDK_DISABLED": "true", "OPENAI_AGENTS_DISABLE_TRACING": "1", "AGNO_TELEMETRY": "false"}
TIME_LIMIT = 180  # seconds


def record_request(command: list[str], folder: str, env: dict[str, str]) -> Json | None:
    captured: list[Json] = []

    server = Recorder(captured.append)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    env = env | dict.fromkeys(URL_VARIABLES, f"http://127.0.0.1:{server.server_port}")
    app = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    while not captured and app.poll() is None:
        time.sleep(0.05)
    return captured[0] if captured else None


def record_listing(command: list[str], folder: str, env: dict[str, str]) -> Json | None:
    """The server's instructions and tools, in the form of a request."""
    server = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def send(message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

    def ask(method: str, params: Json) -> Json | None:
        send({"id": method, "method": method, "params": params})
        answers = (json.loads(line) for line in server.stdout if line.startswith("{"))
        return next((answer.get("result") for answer in answers if answer.get("id") == method), None)

    client = {"name": "recorder", "version": "1"}
    greeting = ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
    if greeting is None:
        return None
    send({"method": "notifications/initialized"})
    listing = ask("tools/list", {})
    return listing and {"system": greeting.get("instructions") or "", "tools": listing["tools"], "messages": []}


def record(args: argparse.Namespace) -> int:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    env = {"HOME": args.isolated, "PATH": os.environ["PATH"], "LANG": "C.UTF-8", **NO_TELEMETRY}
    env |= dict.fromkeys(KEY_VARIABLES, DUMMY_KEY)
    recorded = (record_listing if args.server else record_request)(args.command, args.folder, env)
    if recorded is None:
        print("record_app.py: nothing was sent", file=sys.stderr)
        return 1
    print(json.dumps(recorded), flush=True)
    return 0  # this is PID 1 of the namespace: leaving ends the app and its children


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--server", action="store_true", help="the command starts an MCP server")
    parser.add_argument("--isolated", metavar="HOME", help=argparse.SUPPRESS)
    parser.add_argument("folder")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    if args.isolated:
        if os.getpid() != 1:
            parser.error("--isolated is internal")
        return record(args)
    unshare = ["unshare", "--net", "--mount", "--pid", "--kill-child", "--mount-proc"]
    if os.geteuid() != 0:
        unshare.append("--map-root-user")
    env = {"PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin", "LANG": "C.UTF-8"}
    with tempfile.TemporaryDirectory() as home:
        command = [*unshare, sys.executable, __file__, "--isolated", home, *sys.argv[1:]]
        try:
            return subprocess.run(command, env=env, check=False, timeout=TIME_LIMIT).returncode
        except subprocess.TimeoutExpired:
            print(f"record_app.py: nothing was sent in {TIME_LIMIT} seconds", file=sys.stderr)
            return 1


if __name__ == "__main__":
    sys.exit(main())
