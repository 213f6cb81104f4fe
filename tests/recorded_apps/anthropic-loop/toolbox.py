from dataclasses import dataclass


@dataclass
class Spec:
    name: str
    description: str
    schema: dict


HOST = {"type": "string", "description": "The server's short name"}
ALL = [
    Spec("disk_usage", "Show how full each disk of a server is.", {"type": "object", "properties": {"host": HOST}, "required": ["host"]}),
    Spec(
        name="tail_log",
        description="Read the end of a service's log.",
        schema={"type": "object", "properties": {"host": HOST, "service": {"type": "string"}, "lines": {"type": "integer", "default": 50}}},
    ),
]
