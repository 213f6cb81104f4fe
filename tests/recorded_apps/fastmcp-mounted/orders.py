from fastmcp import FastMCP
from pydantic import Field

orders = FastMCP("orders")


@orders.tool()
def get(order_id: str = Field(description="As printed on the packing slip")) -> dict:
    """Get one order with its lines."""


@orders.tool()
def cancel(order_id: str, reason: str = "") -> bool:
    """Cancel an order that has not shipped."""
