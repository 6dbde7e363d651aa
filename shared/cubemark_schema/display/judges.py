"""How far to trust a model judge, in sentences."""

from cubemark_schema import formats
from cubemark_schema.arena.judging import JudgeTrust, Proportion


def trust_notes(trust: JudgeTrust) -> list[str]:
    notes = [
        "Each pair was asked in both orders, and a disagreement is a tie."
        + _sentence("The orders agreed on {} of the pairs (n = {}).", trust.orders_agree)
        + _sentence("The side shown first was chosen {} of the time (n = {}), where 50% is fair.", trust.prefers_first)
        + _sentence("The larger side won {} of the time (n = {}), by blocks or a scene’s pixels.", trust.prefers_larger)
    ]
    people = (
        _sentence("The judge agrees with {} of people’s votes on the same pairs (n = {}).", trust.agrees_with_people)
        + _sentence("Two people agree with each other {} of the time (n = {}).", trust.people_agree)
        + _sentence("The judge agrees with {} of the votes of a blind pass (n = {}).", trust.agrees_with_blind_pass)
    )
    notes.append(people.strip() or "Nobody has voted on the same pairs, so its agreement with people is unknown.")
    if trust.same_maker:
        notes.append(f"Caution: the judge shares a maker with {', '.join(trust.same_maker)}, and may favour it.")
    if trust.forfeits:
        notes.append(f"Of the verdicts, {trust.forfeits:,} took no call: a failed sample loses, and equal samples tie.")
    return notes


def _sentence(form: str, figure: Proportion) -> str:
    """Fill in a share and its sample size. If the sample is empty, there is no sentence."""
    return " " + form.format(formats.percent(figure.share), f"{figure.of:,}") if figure.of else ""
