"""The kinds of file, besides source code, that can hold a prompt or a tool."""

JSON_SUFFIXES = (".json", ".snap")
DATA_SUFFIXES = (*JSON_SUFFIXES, ".yaml", ".yml", ".toml")
PROMPT_SUFFIXES = (".prompty", ".prompt")
TEMPLATE_SUFFIXES = (
    *(".j2", ".jinja", ".jinja2", ".njk", ".tera", ".hbs", ".handlebars", ".mustache", ".liquid"),
    *(".tmpl", ".tpl", ".gotmpl", ".st", ".ftl", ".scriban"),
)
TEXT_SUFFIXES = (".md", ".txt", ".xml", ".MD", ".TXT", ".XML", *TEMPLATE_SUFFIXES, *PROMPT_SUFFIXES)
