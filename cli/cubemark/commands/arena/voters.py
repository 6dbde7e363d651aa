"""`cubemark arena voters`."""

from cubemark.commands.options import SuiteArgument
from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, console, print_json, printable, table
from cubemark_schema.arena.rulings import VoterReport
from cubemark_voting import local as arena

_BUSIEST_SHOWN = 10


def voters(suite: SuiteArgument, as_json: JsonFlag = False) -> None:
    """List the suspicious and the busiest voters and addresses, and all that is excluded, retired or withdrawn.

    Example: `cubemark arena voters demo`
    """
    with Platform() as platform:
        platform.worker("voting").drain()
        report = arena.voters(platform.runtime, suite)
    if as_json:
        print_json(report)
    else:
        _print(report)


def _print(report: VoterReport) -> None:
    print(f"Votes: {report.vote_count:,}, of which {report.excluded_votes:,} are excluded.\n")
    if report.suspects:
        suspects = table("Kind", "Id", ">Votes", "Findings")
        suspects.columns[1].no_wrap = True
        for suspect in report.suspects:
            findings = "\n".join(printable(finding.describe()) for finding in suspect.findings)
            suspects.add_row(suspect.kind, suspect.id, f"{suspect.votes:,}", findings)
        console().print(suspects)
    else:
        print("No voter or address looks suspicious.")
    if report.busiest:
        busiest = table("Busiest", "Id", ">Votes", ">Voters", ">Addresses")
        for kind in ("voter", "address"):
            for one in [each for each in report.busiest if each.kind == kind][:_BUSIEST_SHOWN]:
                busiest.add_row(kind, one.id, f"{one.votes:,}", f"{one.voters:,}", f"{one.addresses:,}")
        print()
        console().print(busiest)
        print("\n`cubemark arena exclude ID` excludes a voter. Add --address for an address.")
    if report.rulings:
        rulings = table("Kind", "Subject", "Ruling", "Date", "By", "Reason")
        for each in report.rulings:
            cells = (each.kind, each.subject, each.verdict, f"{each.made_at:%Y-%m-%d}", each.operator, each.reason)
            rulings.add_row(*map(printable, cells))
        print()
        console().print(rulings)
