#!/usr/bin/env python3
"""Record the first request that a real coding agent sends from a repository.

    npm install --prefix DIR @anthropic-ai/claude-code @openai/codex @google/gemini-cli \\
        @github/copilot opencode-ai cline
    record.py AGENT REPO --prefix DIR [--cwd SUB] [--model NAME] [--read FILE] [--plugin ID] > requests.jsonl

With --read, the recorder answers with a call of the agent's read tool, and prints the next request on a second line.
With --plugin, Claude Code first adds REPO as a marketplace and installs that plugin from it.

The agent works on a throw-away copy of REPO in private network, mount and PID namespaces, with an
empty environment, an empty HOME and a dummy key. All it can reach is a recorder on loopback.
It starts the hooks and MCP servers that REPO configures, so give it only repositories you trust.
Needs Linux, util-linux, iproute2, git and Node.js.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from read_calls import CALL_ID, READ_CALLS

AGENTS = ("claude", "codex", "gemini", "copilot", "opencode", "cline")
PROMPT, KEY = "Say ok.", "dummy-key"
REPO, HOME = Path("/mnt/r"), Path("/mnt/home")
MACHINE_WIDE_SETTINGS = ("/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode", "/.claude")
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
TIME_LIMIT = 120  # seconds


def write(name: str, text: str) -> None:
    (HOME / name).parent.mkdir(parents=True, exist_ok=True)
    (HOME / name).write_text(text, encoding="utf-8")


def configure(agent: str, prefix: Path, model: str | None, url: str) -> tuple[list[str], dict[str, str]]:
    """Point the agent at `url`; return its command line and its extra environment."""
    program = str(prefix / "node_modules/.bin" / agent)
    if agent == "claude":
        env = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        return [program, "-p", PROMPT, *(["--model", model] if model else [])], env
    if agent == "cline":
        program = str(next(prefix.glob("node_modules/@cline/cli-linux-*/bin/cline")))
        script = f'"$0" auth -p openai-compatible -k {KEY} -m "$2" -b {url}/v1 && exec "$0" "$1"'
        return ["sh", "-c", script, program, PROMPT, model or "mock"], {"CLINE_NO_AUTO_UPDATE": "1"}
    if agent == "codex":
        write(
            ".codex/config.toml",
            f'model = "{model or "gpt-6.3-astra"}"\nmodel_provider = "mock"\n'
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nenv_key = "MOCK_KEY"\n'
            f'wire_api = "responses"\n[projects."{REPO}"]\ntrust_level = "trusted"\n',
        )
        return [program, "exec", PROMPT], {"MOCK_KEY": KEY}
    if agent == "gemini":
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "context": {"includeDirectoryTree": False},
        }
        write(".gemini/settings.json", json.dumps(settings))
        write(".gemini/trustedFolders.json", json.dumps({str(REPO): "TRUST_FOLDER"}))
        env = {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_NO_RELAUNCH": "true"}
        # Without yolo, headless mode hides the tools that need approval.
        return [program, "-m", model or "gemini-3.1-pro-preview", "--approval-mode", "yolo", "-p", PROMPT], env
    if agent == "copilot":
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": model or "gpt-5.4",
            "XDG_CACHE_HOME": str(prefix / "cache"),  # the binary unpacks itself here, once
        }
        return [program, "--trust-folder", "-p", PROMPT], env
    model = model or "mock"
    options = {"baseURL": f"{url}/v1", "apiKey": KEY}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {model: {}}}
    write(".config/opencode/opencode.json", json.dumps({"provider": {"mock": provider}}))
    program = str(next(prefix.glob("node_modules/opencode-linux-*/bin/opencode")))
    env = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"}
    return [program, "run", "--pure", "--title", "t", "-m", f"mock/{model}", PROMPT], env


def isolate(source: Path) -> None:
    """Bring loopback up, hide machine-wide settings, and commit a copy of `source` at REPO."""
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for folder in ("/mnt", *filter(os.path.isdir, MACHINE_WIDE_SETTINGS)):
        subprocess.run(["mount", "-n", "-t", "tmpfs", "none", folder], check=True)
    (HOME / "tmp").mkdir(parents=True)
    shutil.copytree(source, REPO, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    git = ["git", "-C", str(REPO), "-c", "user.name=x", "-c", "user.email=x@example.com"]
    for step in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-q", "--allow-empty", "-m", "x"]):
        subprocess.run([*git, *step], check=True, env={"PATH": SYSTEM_PATH, "HOME": str(HOME)})


def install_plugin(program: str, plugin: str, env: dict[str, str]) -> None:
    """A step that fails says why. The request is recorded all the same, since it shows what the user then gets."""
    for step in (["marketplace", "add", str(REPO)], ["install", plugin]):
        command = [program, "plugin", *step]
        subprocess.run(command, env=env, cwd=HOME, stdin=subprocess.DEVNULL, stdout=sys.stderr, timeout=TIME_LIMIT)


def record(args: argparse.Namespace) -> int:
    captured: list[str] = []
    wanted = 2 if args.read else 1

    class Recorder(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            is_without_tools = args.agent == "cline" and '"tools"' not in body
            if (CALL_ID if captured else PROMPT) not in body or is_without_tools:  # a side request, or a retry
                return self.send_error(400)
            captured.append(body)
            if len(captured) >= wanted:
                return self.send_error(400)
            answer = READ_CALLS[args.agent](str(REPO / args.read)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer)
            return None

        def log_message(self, format: str, *values: object) -> None:
            pass

    isolate(args.repo)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Recorder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    command, env = configure(args.agent, args.prefix, args.model, f"http://127.0.0.1:{server.server_port}")
    env |= {"HOME": str(HOME), "TMPDIR": str(HOME / "tmp"), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    if args.plugin:
        install_plugin(command[0], args.plugin, env)
    agent = subprocess.Popen(command, cwd=REPO / args.cwd, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    deadline = time.monotonic() + TIME_LIMIT
    while len(captured) < wanted and agent.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    if len(captured) < wanted:
        print(f"record.py: the agent sent no request{' after the read' if captured else ''}", file=sys.stderr)
        return 1
    for body in captured[:wanted]:
        print(json.dumps(json.loads(body)), flush=True)
    return 0  # this is PID 1 of the namespace: leaving ends the agent and its children


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agent", choices=AGENTS)
    parser.add_argument("repo", type=lambda text: Path(text).resolve())
    parser.add_argument("--prefix", type=lambda text: Path(text).resolve(), required=True, help="npm prefix")
    parser.add_argument("--cwd", default="", help="folder of REPO to start in")
    parser.add_argument("--model", help="prompts and listing budgets depend on it")
    parser.add_argument("--read", metavar="FILE", help="file of REPO that the agent is made to read")
    parser.add_argument("--plugin", metavar="ID", help="NAME@MARKETPLACE of a plugin of REPO to install; claude only")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.read and args.agent not in READ_CALLS:
        parser.error(f"{args.agent} has no read tool")
    if args.isolated:
        if os.getpid() != 1:
            parser.error("--isolated is internal")
        return record(args)
    node = shutil.which("node") or parser.error("node is not on PATH")
    unshare = ["unshare", "--net", "--mount", "--pid", "--kill-child", "--mount-proc"]
    if os.geteuid() != 0:
        unshare.append("--map-root-user")
    command = [*unshare, sys.executable, __file__, *sys.argv[1:], "--isolated"]
    env = {"PATH": f"{Path(node).parent}:{SYSTEM_PATH}", "LANG": "C.UTF-8"}
    return subprocess.run(command, env=env, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
