import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print a script that completes commands, options and modes.

    \b
    bash, zsh:  eval "$(newground completion bash)"
    fish:       newground completion fish | source
    """
    kind = get_completion_class(shell)
    assert kind is not None
    print(kind(context.find_root().command, {}, "newground", "_NEWGROUND_COMPLETE").source())
