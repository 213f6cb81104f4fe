"""Notes what other calls add to an agent's request: the arguments of a run, of a task, or of a parent agent."""

from collections.abc import Iterator

from promptlint.apps import words
from promptlint.apps.evaluate.values import Record, Value, elements, is_set, largest_option
from promptlint.apps.found import Group
from promptlint.apps.recognize.drafts import Draft
from promptlint.apps.recognize.frameworks.senders import Sender

_RUNS = ("run", "arun", "run_sync", "run_stream", "iter", "generate", "stream", "invoke_async", "print_response")
_ADDING_ARGUMENTS = (
    *("instructions", "system", "tools", "toolsets", "clientTools", "builtin_tools"),
    *("output_type", "output_schema", "output_pydantic", "output_json", "structuredOutput", "structured_output_model"),
)


def note_additions(call: Record, sender: Sender) -> Iterator[Group]:
    """They differ from one run to the next, so they are named and not added."""
    if call.has("sub_agents") and call.callee in ("Agent", "LlmAgent"):
        for child in elements(call.get("sub_agents")):
            yield from _note(child, sender, "how it is told to hand work back")
    if not call.has(*_ADDING_ARGUMENTS):
        return
    agent = call.get("agent") if call.callee == "Task" else call.receiver() if call.callee in _RUNS else None
    for argument in _ADDING_ARGUMENTS if agent else ():
        if call.has(argument) and is_set(call.get(argument)):
            yield from _note(agent, sender, f"the `{argument}` that `{call.callee}` is given")


def _note(agent: Value, sender: Sender, what: str) -> Iterator[Group]:
    chosen = largest_option(agent)
    if isinstance(chosen, Record) and words.is_agent(chosen.callee):
        yield Draft(chosen, sender).finish("")._replace(uncounted=[what])
