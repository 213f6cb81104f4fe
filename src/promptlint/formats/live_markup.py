"""Tells whether a Markdown report from an untrusted run would link, mention or command anything once posted."""

import html
import re

import pyromark

from promptlint.formats.markdown import UNCHANGED

_OWN_TAGS = r"</?(?:details|summary|sub|b|br)>|" + re.escape(UNCHANGED)
_LIVE_TEXT = r"(?i)@|://|www\.\w|#\d|\bgh-\d"


def live_markup(markdown: str) -> str:
    """Name the first live markup, such as "HTML", or return "". Code may hold anything but a slash command."""
    if re.search(r"(?m)^\s*/", markdown):  # bots read `/approve` without parsing Markdown
        return "a slash command"
    shown = []
    in_fence = False
    for event in pyromark.events(markdown, options=pyromark.Options.ENABLE_TABLES):
        match event:
            case {"Start": {"Link": _} | {"Image": _}}:
                return "a link or an image"
            case {"Start": {"CodeBlock": _}} | {"End": "CodeBlock"}:
                in_fence = not in_fence
            case {"Text": str(text)} if not in_fence:
                shown.append(text)
            case {"Html": str(source)} | {"InlineHtml": str(source)}:
                text = re.sub(_OWN_TAGS, "", source)
                if "<" in text:
                    return "HTML"
                shown.append(html.unescape(text))
    return "a mention, a reference or an address" if re.search(_LIVE_TEXT, "".join(shown)) else ""
