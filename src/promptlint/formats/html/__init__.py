"""One self-contained page. The totals and findings are written here, so they read without JavaScript too."""

import base64
import hashlib
from importlib.resources import files
from string import Template

from promptlint.formats.html.findings import findings_section
from promptlint.formats.html.tags import join, tag
from promptlint.formats.html.totals import change_table, contexts_table
from promptlint.formats.html.verdict import rank_contexts, write_headline, write_summary
from promptlint.formats.html.views import write_data
from promptlint.model import Report
from promptlint.version import __version__

# They are joined into one module, in which the last starts the page.
_SCRIPTS = (
    "elements",
    "nodes",
    "address",
    "advice",
    "treemap",
    "tiles",
    "explorer",
    "ranking",
    "contexts",
    "findings",
    "report",
)


def render(report: Report) -> str:
    contexts = rank_contexts(report)
    headline = write_headline(report, contexts)
    style = _read_asset("report.css")
    script = "\n".join(_read_asset(f"{name}.js") for name in _SCRIPTS)
    allowed = f"style-src {_policy_hash(style)}; script-src {_policy_hash(script)}"
    notes = (*report.notes, f"Tokenizer: {report.tokenizer}. promptlint {__version__}.")
    return Template(_read_asset("report.html")).substitute(
        policy=f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'",
        title=join(headline),
        style=style,
        verdict=join(tag("h1", headline), write_summary(report, contexts)),
        contexts=contexts_table(contexts, report.comparison, len(report.other_skills)),
        change=change_table(report.comparison),
        findings=findings_section(report.findings),
        notes=join(*(tag("p", note) for note in notes)),
        data=write_data(report, contexts),
        script=script,
    )


def _read_asset(name: str) -> str:
    return files("promptlint.formats.html").joinpath("data", name).read_text("utf-8")


def _policy_hash(source: str) -> str:
    """Hash an inline style or script, so that the page's Content Security Policy allows it."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
