import re

import pytest

from helpers import prose

RULES = prose(2000)
PYTHON = """import time, uuid
from datetime import date, datetime
from textwrap import dedent
RULES = {rules!r}
{top}
def {function}(client, ask, verbose):
    {before}
    return client.messages.create(model="claude-sonnet-4-6", system={system}, messages=ask)
"""
TYPESCRIPT = """const RULES = `{rules}`;
export function reply(client, ask) {{
  const system = `It is ${{{value}}}.\\n${{RULES}}`;
  return client.messages.create({{ model: "claude-sonnet-4-6", system, messages: ask }});
}}
"""


def python(system, top="", before="pass", function="reply", rules=RULES):
    return {"bot.py": PYTHON.format(rules=rules, system=system, top=top, before=before, function=function)}


def first(value):
    return f'f"It is {{{value}}}.\\n{{RULES}}"'


@pytest.mark.parametrize(
    "files",
    [
        python(first("datetime.now()")),
        python(first("datetime.utcnow().isoformat()")),
        python(first("datetime.now().strftime('%H:%M:%S')")),
        python(first("uuid.uuid4()")),
        python('str(time.time()) + "\\n" + RULES'),
        python('("Now: {now}\\n" + RULES).format(now=datetime.now())'),
        python('dedent(f"  {now}\\n{RULES}").strip()', before="now = datetime.now()"),
        python("build()", top=f"def build():\n    return {first('datetime.now()')}"),
        {"bot.ts": TYPESCRIPT.format(rules=RULES, value="new Date().toISOString()")},
        {"bot.ts": TYPESCRIPT.format(rules=RULES, value="Date.now()")},
    ],
)
def test_a_clock_or_an_id_before_the_fixed_text_is_reported_with_the_tokens_after_it(repo, files):
    repo.write(files)
    (finding,) = repo.findings("cache-breaker")
    (context,) = repo.report()["contexts"]
    assert context["total_tokens"] - 20 < finding["tokens"] <= context["total_tokens"]
    assert re.search(r"now|uuid4|time\.time|Date", repo.read(finding["path"]).split("\n")[finding["line"] - 1])


@pytest.mark.parametrize(
    "files",
    [
        python('f"{RULES}It is {datetime.now()}."'),
        python(first("datetime.now()"), rules=prose(500)),
        python(first("date.today()")),
        python(first("datetime.now().date()")),
        python(first("datetime.now().year")),
        python(first("datetime.now():%Y-%m-%d")),
        python(first("datetime.now().strftime('%A %d %B')")),
        python(first("datetime.now().isoformat()[:10]")),
        python(first("datetime.now().isoformat(timespec='hours')")),
        python('("Today: {now:%d %B}\\n" + RULES).format(now=datetime.now())'),
        python(first("ask.now()")),
        python(first("datetime.now() if verbose else ''")),
        python(first("STARTED"), top="STARTED = datetime.now()"),
        python("SYSTEM", top=f"def build():\n    return {first('datetime.now()')}\nSYSTEM = build()"),
        python(first("datetime.now()"), function="main"),
        python("system", before=f"system = {first('datetime.now()')}\n    while ask.more():\n        pass"),
        {"bot.ts": TYPESCRIPT.format(rules=RULES, value='new Date().toISOString().split("T")[0]')},
        {"bot.ts": TYPESCRIPT.format(rules=RULES, value="new Date().toISOString().slice(0, 10)")},
        {"bot.ts": TYPESCRIPT.format(rules=RULES, value="new Date(ask.since).toISOString()")},
    ],
)
def test_text_that_may_stay_the_same_is_not(repo, files):
    repo.write(files)
    assert repo.report()["contexts"]
    assert not repo.findings("cache-breaker")


def prices(repo, system):
    repo.write(python(system))
    return [float(price) for price in re.findall(r"\$([\d.]+\d)", repo.run("show", "--price").stdout)]


def test_the_cached_price_covers_only_the_text_before_the_clock(repo):
    full, cached = prices(repo, 'f"{RULES}It is {datetime.now()}."')
    assert cached < 0.12 * full
    assert prices(repo, first("datetime.now()")) == [pytest.approx(full, rel=0.01)]
    full, cached = prices(repo, 'f"{RULES}It is {datetime.now()}. {RULES.upper()}"')
    assert 0.5 * full < cached < 0.6 * full
