import click


@click.command()
def backgrounds() -> None:
    raise NotImplementedError
