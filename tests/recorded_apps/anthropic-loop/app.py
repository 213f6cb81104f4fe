import anthropic

from toolbox import ALL


def run(question, tools, system, model="claude-opus-5-6"):
    definitions = []
    for tool in tools:
        definitions.append({"name": tool.name, "description": tool.description, "input_schema": tool.schema})
    messages = [{"role": "user", "content": question}]
    with anthropic.Anthropic().messages.stream(model=model, max_tokens=900, system=system, tools=definitions, messages=messages) as stream:
        return stream.get_final_message()


run("Is the disk full?", ALL, "You look after a small fleet of servers. Read before you change anything.")
