"""The loading steps that several agents have in common."""
