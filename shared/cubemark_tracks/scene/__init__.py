"""The rules of the scene track. What rule sets share is here, and each rule set is a subpackage."""
