"""The `corazon` command. Each part imports what it needs when it is called, so that `--help` comes at once."""

import gc
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from analytics.errors import InputError
from analytics.limits import SettingError
from corazon_web.commands.score import score

BAD_INPUT = 2

app = typer.Typer(
    help="Normalize and cluster gene expression tables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
Host = Annotated[str, typer.Option(help="The address to listen on. By default only this machine can connect.")]
DataDir = Annotated[
    Path | None,
    typer.Option(
        help="Where uploads, results and the database are kept. [default: CORAZON_DATA_DIR, else ./corazon-data]"
    ),
]


@app.command()
def serve(port: Port = 8000, host: Host = "127.0.0.1", data_dir: DataDir = None) -> None:
    """Start the site and a worker. Nothing else is needed."""
    from corazon_web.commands.serve import serve_all

    serve_all(host, port, data_dir)


@app.command()
def web(port: Port = 8000, host: Host = "127.0.0.1", data_dir: DataDir = None) -> None:
    """Start the site alone."""
    from corazon_web.commands.web import serve_site

    serve_site(host, port, data_dir)


@app.command()
def worker(data_dir: DataDir = None) -> None:
    """Start a worker alone."""
    from corazon_web.commands.worker import work

    work(data_dir)


@app.command()
def run(
    tables: Annotated[
        list[Path],
        typer.Argument(metavar="TABLE...", help="The table; or one file per sample; or the three files of 10x."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the result files.")],
    recipe: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A JSON recipe. Without one, the recommended recipe is used.")
    ] = None,
    samples: Annotated[Path | None, typer.Option(metavar="FILE", help="A sample sheet, or a CLS file.")] = None,
    gene_info: Annotated[Path | None, typer.Option(metavar="FILE", help="A table about the genes, or a GTF.")] = None,
    gene_sets: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Gene sets to test the clusters for: GMT, or two columns.")
    ] = None,
    to_label: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A second table, for the evaluated model to label.")
    ] = None,
    no_figures: Annotated[
        bool, typer.Option("--no-figures", help="Write only the tables, without figures or report.")
    ] = False,
) -> None:
    """Analyse a table on this machine, with no server."""
    from corazon_web.commands.run import run_locally

    side_files = {"samples": samples, "gene_info": gene_info, "gene_sets": gene_sets, "to_label": to_label}
    run_locally(tables, out, recipe, side_files, figures=not no_figures)


app.command()(score)


@app.command()
def admin(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name to log in with.")],
    email: Annotated[str, typer.Option(help="Where to send a link if the password is forgotten.")] = "",
    data_dir: DataDir = None,
) -> None:
    """Create an admin, or give one a new password. The password is asked for, or read from standard input."""
    _upkeep(data_dir).make_admin(name, email)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The tar file to write, or - for standard output.")],
    data_dir: DataDir = None,
) -> None:
    """Save accounts, jobs, uploads and results in one file. The site can go on running."""
    _upkeep(data_dir).back_up(file)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup, or - for standard input.")],
    data_dir: DataDir = None,
) -> None:
    """Load a backup into an empty instance."""
    _upkeep(data_dir).restore(file)


def _upkeep(data_dir: Path | None) -> ModuleType:
    from corazon_web.commands.startup import set_up

    set_up(data_dir)
    return import_module("corazon_web.commands.upkeep")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def manage(context: typer.Context) -> None:
    """Run one of Django's commands."""
    from corazon_web.commands.startup import manage_site

    manage_site(["corazon manage", *context.args])


def main() -> None:
    try:
        app()
    except (InputError, SettingError) as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        # Spares the exit a last search of every object for cycles.
        gc.freeze()
