"""The rule set that gives Code4Scene's text-to-scene numbers. Lengths are in cm, and Z is up."""

RULE_SET = "code4scene-t2s.v1"
"""Any change to a number that these rules give makes a new version."""
