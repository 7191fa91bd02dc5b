from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from analytics.errors import InputError
from analytics.explain.enrichment_terms import SMALLEST_SET
from analytics.phrases import counted, in_bytes, listed, quoted
from analytics.read.annotation.adding import refusals_about
from analytics.read.annotation.gene_sets import read_gene_sets
from analytics.read.inputs import InputFile
from jobs import gene_sets


class Command(BaseCommand):
    help = "Add, list or remove the collections of gene sets that users can choose."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="Check a file and install it, in place of any collection of that name.")
        add.add_argument("name", metavar="NAME", help="What users see. Say the species and the kind of ID.")
        add.add_argument("file", metavar="FILE", type=Path, help="GMT, or two columns.")
        actions.add_parser("list", help="List the collections.")
        remove = actions.add_parser("remove", help="Remove a collection. Jobs keep their own copies.")
        remove.add_argument("name", metavar="NAME")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            if action == "add":
                self._add(options["name"], options["file"])
            elif action == "remove":
                gene_sets.remove(options["name"])
                self.stdout.write(f"Removed {quoted(options['name'])}.")
            else:
                lines = [f"{name}\t{in_bytes(path.stat().st_size)}" for name, path in gene_sets.installed().items()]
                self.stdout.write("\n".join(lines) or f"No gene sets are installed in {settings.DATA_DIR}.")
        except (InputError, OSError) as error:
            raise CommandError(error, returncode=2) from None

    def _add(self, name: str, path: Path) -> None:
        file = InputFile(str(path), path)
        notes: list[str] = []
        with refusals_about("Gene sets", file):
            pairs = read_gene_sets(file, notes).unique(maintain_order=True)
            if not (pairs["set"].unique_counts() >= SMALLEST_SET).any():
                raise InputError(f"None of its sets has the {SMALLEST_SET} genes that a test needs.")
        verb = "Replaced" if name in gene_sets.installed() else "Installed"
        gene_sets.install(name, path)
        sets, genes = (pairs[side].unique(maintain_order=True).to_list() for side in ("set", "gene"))
        self.stdout.write(f"{verb} {quoted(name)} in {settings.DATA_DIR}.")
        self.stdout.write(f"{counted(len(sets), 'set')}: {listed(sets, most=2)}.")
        self.stdout.write("\n".join([f"{counted(len(genes), 'gene')}: {listed(genes, most=3)}.", *notes]))
