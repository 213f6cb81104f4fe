def add(customer_id: str, items: list[dict]) -> dict:
    """Add items to the basket.

    Args:
        customer_id (str): The customer.
        items (list): Each with a product_id and a quantity.
    """
def approve(discount: float, reason: str) -> dict:
    """Ask a manager to approve a discount."""
