"""A comparison in words and tables."""

from cubemark.display.figures import UNKNOWN
from cubemark.terminal import console, printable, table
from cubemark_schema.comparisons import Comparison, Measure, SuiteComparison, Verdict

_FORMATS = {"share": ".1%", "score": ".3f", "rating": ".0f"}
_VERDICTS = {"a_better": "A is better", "b_better": "B is better", "cannot_tell": "cannot tell"}


def print_comparison(comparison: Comparison) -> None:
    print(printable(f"A is {comparison.a}\nB is {comparison.b}"))
    for suite in comparison.suites:
        print()
        _print_suite(suite, verdict_text(suite.verdict, comparison.a, comparison.b))


def verdict_text(verdict: Verdict, a: str, b: str) -> str:
    return {"a_better": f"{a} is better", "b_better": f"{b} is better"}.get(verdict, "cannot tell")


def interval_text(measure: Measure) -> str:
    form = f"+{_FORMATS[measure.unit]}"
    return UNKNOWN if measure.lower is None else f"{measure.lower:{form}} to {measure.upper:{form}}"


def _print_suite(suite: SuiteComparison, verdict: str) -> None:
    judged = f" Judged by {suite.judge}." if suite.judge else ""
    print(printable(f"{suite.suite}: {verdict}"))
    print(
        printable(
            f"They share {suite.shared_tasks:,} of its {suite.task_count:,} tasks. "
            f"A is {suite.provenance_a}, and B is {suite.provenance_b}.{judged}"
        )
    )
    if suite.measures:
        listing = table("Measure", ">Tasks", ">A", ">B", ">A - B", ">95% interval", "Verdict")
        for each in suite.measures:
            form = _FORMATS[each.unit]
            figures = f"{each.tasks:,}", f"{each.a:{form}}", f"{each.b:{form}}", f"{each.difference:+{form}}"
            listing.add_row(each.name, *figures, interval_text(each), _VERDICTS[each.verdict])
        console().print(listing)
    for line in [f"On {each.name}: {each.reason}." for each in suite.measures if each.reason] + suite.notes:
        print(printable(line))
