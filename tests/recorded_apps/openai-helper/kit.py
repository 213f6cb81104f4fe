def fn(name, description, required=(), **properties):
    return {"type": "function", "function": {"name": name, "description": description, "parameters": {"type": "object", "properties": properties, "required": list(required)}}}
TOOLS = [
    fn("find_plant", "Find plants for a spot in the garden.", ["light"], light={"type": "string", "enum": ["sun", "shade"], "description": "How much light the spot gets"}, height={"type": "number", "description": "In metres"}),
    fn("frost_dates", "Get the first and last frost for a postcode.", postcode={"type": "string"}),
]
