from fastmcp import FastMCP
from orders import orders
from stock import count_stock, move_stock

main = FastMCP(name="warehouse")
main.mount(orders, namespace="orders")
for function in (count_stock, move_stock):
    main.tool(function)

main.run()
