def count_stock(sku: str, site: str | None = None) -> int:
    """Count what is on the shelves.

    :param sku: The article's number.
    :param site: One warehouse; all of them if left out.
    """


def move_stock(sku: str, quantity: int, to_site: str) -> None:
    """Move articles to another warehouse."""
