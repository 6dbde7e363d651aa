"""`cubemark report`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import JudgeOption, out_option
from cubemark.outputs import check_folder, write_folder
from cubemark.terminal import JsonFlag, command_app, print_json, printable, warn
from cubemark_schema.formats import counted
from cubemark_schema.text.table_text import LATEX_UNICODE_TEST

app = command_app()


@app.command()
def report(
    suites: Annotated[list[str], typer.Argument(metavar="SUITE", help="Names from `cubemark suites`.")],
    out: Annotated[Path, out_option("The folder to write.", metavar="DIR")],
    judge: JudgeOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a report: a page that opens from disk, with every table as CSV and LaTeX and every figure as SVG and PDF.

    It calls no model. Entrants that differ only by `--revision` are drawn as a curve.

    Example: `cubemark report grid-quick -o report`
    """
    from cubemark.platform import Platform
    from cubemark.reports.gathering import gather
    from cubemark.reports.paper import report_files

    check_folder(out)
    with Platform() as platform:
        results = [gather(platform, name, judge) for name in dict.fromkeys(suites)]
    files = report_files(results)
    write_folder(out, files)
    earlier = (path.relative_to(out).as_posix() for part in ("tables", "figures") for path in (out / part).glob("*"))
    if stale := sorted(name for name in earlier if name not in files):
        warn(f"{out} also has {counted(len(stale), 'file')} that this report did not write, such as {stale[0]}.")
    if any(LATEX_UNICODE_TEST in str(files[name]) for name in files if name.endswith(".tex")):
        warn("pdfLaTeX shows some characters of the models' names as ?, and the figures may lack them too.")
    if as_json:
        print_json({"index": str(out / "index.html"), "files": sorted(files)})
    else:
        tables, figures = (sum(name.endswith(suffix) for name in files) for suffix in (".csv", ".pdf"))
        beside = f"{counted(tables, 'table')} and {counted(figures, 'figure')}"
        print(printable(f"Wrote {out / 'index.html'}, with {beside} beside it."))
