"""`promptlint server`"""

import gc

import click

from promptlint.errors import PromptlintError


@click.command("server", short_help="Show costs and findings in an editor.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors pass it to every server
def command() -> None:
    """Run a language server on standard input and output. An editor starts it; see docs/editors.md.

    It checks files as you type them, and never writes one.
    """
    try:
        from promptlint.server.session import serve
    except ImportError as error:
        raise PromptlintError(
            f"server needs the lsp extra ({error.name} is missing or too old): pip install 'pygls>=3,<4'"
        ) from error
    gc.freeze()  # so that no collection goes through the modules
    gc.enable()  # unlike the other commands, this one runs for days
    serve()
