"""Builds HTML in which a string stays text unless it was built here."""

from html import escape

from promptlint.formats.plain import plain


class Markup(str):
    """HTML that is already escaped."""


def join(*children: str) -> Markup:
    """Join strings, escaping each that is not Markup already."""
    return Markup("".join(child if isinstance(child, Markup) else escape(plain(child)) for child in children))


def tag(name: str, *children: str, **attributes: object) -> Markup:
    """Build an element: tag("td.number", "5", data_map=1) is <td data-map="1" class="number">5</td>."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    written = "".join(f' {key.replace("_", "-")}="{join(str(value))}"' for key, value in attributes.items())
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def section(anchor: str, title: str, aside: str, *content: str) -> Markup:
    return tag("section", tag("div.heading", tag("h2", title), aside), *content, id=anchor)


def table(heads: list[Markup], *bodies: list[Markup]) -> Markup:
    head = tag("thead", tag("tr", *heads))
    return tag("div.card.scroll", tag("table", head, *(tag("tbody", *rows) for rows in bodies)))
