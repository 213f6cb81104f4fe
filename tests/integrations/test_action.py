"""Runs the shell steps of action.yml as the runner would, on checkouts made as actions/checkout makes them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from fake_github import fake_github
from helpers import PROJECT, Repo, prose

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
BIN = Path(sys.executable).parent
ARTIFACT_URL = "https://example.com/artifacts/1"
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")


class Job:
    """One use of the action. `uses` steps are only recorded, and the installation is the one under test."""

    def __init__(self, workspace, event="pull_request", values=None, env=None, **inputs):
        self.workspace, self.log, self.failed, self.uploads = workspace, "", False, {}
        self.temp = workspace.path.parent / "runner temp"
        self.temp.mkdir(exist_ok=True)
        (self.temp / "event.json").write_text(json.dumps({"pull_request": {"number": 7}}))
        (self.temp / "summary").write_text("")
        self.values = {f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()}
        self.values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        self.values |= {"github.event_name": event, "steps.install.outputs.promptlint": str(BIN / "promptlint")}
        self.values |= values or {}
        self.env = {
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_ACTION_PATH": str(PROJECT),
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_SHA": workspace.git("rev-parse", "HEAD"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "no_proxy": "*",
        } | (env or {})

    def run(self, skip=("python", "install")):
        for step in ACTION["runs"]["steps"]:
            if self.failed or step["id"] in skip or not all(map(self.holds, step.get("if", "").split(" && "))):
                continue
            if "run" in step:
                self.shell(step)
            else:
                self.uploads[self.fill(step["with"]["name"])] = Path(self.fill(step["with"]["path"])).read_text()
                self.values[f"steps.{step['id']}.outputs.artifact-url"] = ARTIFACT_URL
        self.summary = (self.temp / "summary").read_text()
        return self

    def holds(self, condition):
        name, _, wanted = condition.partition(" == ")
        return self.values[name] == wanted.strip("'") if wanted else not name or bool(self.values.get(name))

    def fill(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: self.values.get(found[1], ""), text)

    def output(self, name):
        return self.fill(ACTION["outputs"][name]["value"])

    def shell(self, step):
        (self.temp / "output").write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace.path / self.fill(step.get("working-directory", ".")),
            env=os.environ | self.env | {name: self.fill(value) for name, value in step["env"].items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log += done.stdout
        self.failed = done.returncode != 0
        for line in (self.temp / "output").read_text().splitlines():
            name, _, value = line.partition("=")
            self.values[f"steps.{step['id']}.outputs.{name}"] = value

    def totals(self):
        report = json.loads(Path(self.output("json")).read_text())
        return {context["name"]: (context["base_tokens"], context["total_tokens"]) for context in report["contexts"]}


@pytest.fixture
def origin(repo):
    """A branch takes CLAUDE.md from 100 tokens to 1,000 while main adds AGENTS.md; `merge` joins them."""
    repo.commit({"CLAUDE.md": prose(100), "promptlint.toml": "budget = 800\n", "web app/README": ""})
    repo.git("switch", "-qc", "feature")
    repo.commit({"CLAUDE.md": prose(1000)})
    repo.commit({"README": "later"})
    repo.git("switch", "-q", "main")
    repo.commit({"AGENTS.md": prose(200, 1)})
    repo.git("switch", "-qc", "merge")
    repo.git("merge", "-q", "--no-ff", "-m", "merge", "feature")
    return repo


def checkout(origin, branch="merge", depth=2):
    workspace = Repo(origin.path.parent / "workspace")
    workspace.git("clone", "-q", "-b", branch, *[f"--depth={depth}"] * bool(depth), origin.path.as_uri(), ".")
    return workspace


def test_a_pull_request_over_budget(origin):
    workspace = checkout(origin)
    job = Job(workspace).run()
    assert (job.failed, job.output("exit-code")) == (True, "1")
    totals = job.totals()
    assert totals["claude"][0] < 800 < totals["claude"][1]
    assert totals["codex"][0] == totals["codex"][1]  # main's own change is not the pull request's
    assert "\n::error file=CLAUDE.md,line=1," in job.log
    assert job.summary.startswith(job.uploads["promptlint"])
    assert ARTIFACT_URL in job.summary
    assert ARTIFACT_URL not in job.uploads["promptlint"]  # a report with a link would be refused from a fork
    assert job.uploads["promptlint.html"].startswith("<!doctype html>")
    assert json.loads(Path(job.output("sarif")).read_text())["runs"][0]["results"]
    assert workspace.git("status", "--porcelain", "--ignored") == ""


def test_a_checkout_of_the_head_is_compared_with_the_merge_base(origin):
    target = {"github.event.pull_request.base.sha": origin.git("rev-parse", "main")}
    job = Job(checkout(origin, "feature", 0), values=target, env={"GITHUB_SHA": origin.git("rev-parse", "merge")})
    before, after = job.run().totals()["claude"]
    assert before < 800 < after


def test_a_workspace_that_another_user_owns_as_in_a_container(origin):
    workspace = checkout(origin)
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    job = Job(workspace, env=env, path="web app").run()
    assert job.output("exit-code") == "1", job.log
    assert job.totals()["claude"][0] < 800
    afterwards = subprocess.run(["git", "status"], cwd=workspace.path, env=os.environ | env, capture_output=True)
    assert b"safe.directory" in afterwards.stderr


def test_the_platforms_job_finds_what_it_expects(repo):
    workflow = yaml.safe_load((PROJECT / ".github/workflows/ci.yml").read_text())
    steps = {step.get("id"): step for step in workflow["jobs"]["platforms"]["steps"]}
    repo.commit({"README": ""})
    for grown in (False, True):
        job = Job(
            repo,
            "push",
            **{name: str(value).replace("False", "false") for name, value in steps["promptlint"]["with"].items()},
        )
        if grown:
            job.shell(steps["grow"] | {"env": {}})
        assert not job.run().failed, job.log
        job.values["steps.promptlint.outputs.json"] = job.output("json")
        job.shell(steps["expect"])
        assert job.failed != grown


def test_a_merge_queue(origin):
    target = {"github.event.merge_group.base_sha": origin.git("rev-parse", "main")}
    assert Job(checkout(origin), "merge_group", target).run().totals()["claude"][0] < 800


def test_a_checkout_of_one_commit_names_the_fix(origin):
    job = Job(checkout(origin, depth=1)).run()
    assert (job.failed, job.output("exit-code"), job.uploads) == (True, "2", {})
    assert "fetch-depth" in job.log


@pytest.mark.parametrize(("event", "base"), [("push", "auto"), ("pull_request", "none")])
def test_no_base_and_the_other_inputs(origin, event, base):
    inputs = {"path": "web app", "fail_on": "never", "upload": "false", "args": "--agent codex\n--tokenizer chars4\n"}
    job = Job(checkout(origin, depth=1), event, base=base, **inputs).run()
    assert (job.failed, job.uploads) == (False, {})
    assert [before for before, _ in job.totals().values()] == [None]
    assert "chars4" in job.summary


@pytest.mark.parametrize(
    ("token", "fail_on", "comments", "says"),
    [
        ("workflow", "error", 1, "Created"),
        ("read-only", "error", 0, "read-only"),
        ("read-only", "never", 0, "read-only"),
        ("expired", "never", 0, "::warning title=promptlint::"),
    ],
)
def test_the_comment_never_changes_the_verdict(origin, token, fail_on, comments, says):
    with fake_github() as github:
        env = {"GITHUB_API_URL": github.url}
        job = Job(checkout(origin), env=env, comment="true", github_token=token, fail_on=fail_on).run()
    assert (job.failed, len(github.comments)) == (fail_on == "error", comments)
    assert says in job.log
    assert "claude" in job.summary
    assert all(comment["body"].endswith(job.summary) for comment in github.comments)


def test_the_install_step_takes_the_actions_own_folder_and_runs_nothing_from_the_workspace(repo, folder):
    repo.commit(dict.fromkeys(["venv.py", "pip.py"], "raise SystemExit('the workspace was run')"))
    # A stand-in project that needs no download: it is its own build backend.
    backend = """
import zipfile
def build_wheel(directory, *_, **__):
    with zipfile.ZipFile(f"{directory}/stub-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("stub.py", "def main(): import os; print(os.environ.get('LD_LIBRARY_PATH'))")
        wheel.writestr("stub-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: stub\\nVersion: 1")
        wheel.writestr("stub-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("stub-1.dist-info/entry_points.txt", "[console_scripts]\\npromptlint = stub:main")
        wheel.writestr("stub-1.dist-info/RECORD", "")
    return "stub-1-py3-none-any.whl"
"""
    project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    folder.write({"backend.py": backend, "pyproject.toml": project})
    env = {"GITHUB_ACTION_PATH": str(folder.path), "PIP_NO_INDEX": "1"}
    job = Job(repo, values={"steps.python.outputs.python-path": sys.executable}, env=env)
    job.shell(next(step for step in ACTION["runs"]["steps"] if step["id"] == "install"))
    assert not job.failed, job.log
    libraries = subprocess.check_output([job.values["steps.install.outputs.promptlint"]], text=True)
    assert libraries.strip().split(":")[0] == str(BIN.parent / "lib")  # where a moved Python has libpython


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_actions_steps_and_the_documented_workflows(repo):
    """actionlint reads only workflows, so the steps are given to it as one."""
    steps = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    call = {"workflow_call": {"inputs": {name: {"type": "string"} for name in ACTION["inputs"]}}}
    recipes = re.findall(r"```yaml\n# (\.github/workflows/\S+)\n(.*?)```", (PROJECT / "docs/ci.md").read_text(), re.S)
    assert recipes
    repo.write({name: re.sub(r"OWNER/promptlint@\w+$", "./", text, flags=re.M) for name, text in recipes})
    repo.write({".github/workflows/steps.yml": yaml.dump({"on": call, "jobs": {"action": steps}})})
    shutil.copy(PROJECT / "action.yml", repo.path)
    done = subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
