"""Sets a field deep in a struct or a mapping, as `schema.Properties["page"] = value` does."""

from collections.abc import Sequence

from promptlint.apps.evaluate.values import Lazy, Record, Value, largest_option


def with_field(owner: Value, names: Sequence[str], value: Lazy) -> Value:
    """A copy of `owner` in which the field that `names` lead to holds the value. An unknown owner stays as it is."""
    record = largest_option(owner)
    if not isinstance(record, Record):
        return owner
    first, *rest = names
    if not first:
        return record._replace(open=True)
    field = (lambda: with_field(record.get(first), rest, value)) if rest else value
    return record._replace(fields={**record.fields, first: field})
