"""Triggers, which each database spells in its own way."""

from alembic import op


def make_append_only(table: str, refusal: str) -> None:
    """An update or a delete then raises `IntegrityError`."""
    if op.get_bind().dialect.name == "sqlite":
        for action in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER {table}_refuse_{action} BEFORE {action} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, '{refusal}'); END"
            )
        return
    op.execute(
        f"CREATE FUNCTION {table}_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{refusal}'; END $$"
    )
    op.execute(
        f"CREATE TRIGGER {table}_refuse BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
        f"EXECUTE FUNCTION {table}_refuse()"
    )


def delete_summaries_on_change(table: str, subjects: str, columns: str | None = None) -> None:
    """`subjects` is the SQL inside `IN (...)`, with `{row}` for the row that changed.

    With `columns`, an update of other columns leaves the summaries alone.
    """
    on_old, on_new = (f"DELETE FROM summaries WHERE subject IN ({subjects.format(row=row)});" for row in ("OLD", "NEW"))
    update = f"UPDATE OF {columns}" if columns else "UPDATE"
    for name, event, body in (
        ("add", "INSERT", on_new),
        ("change", update, on_old + on_new),
        ("end", "DELETE", on_old),
    ):
        trigger = f"{table}_summaries_{name}"
        if op.get_bind().dialect.name == "sqlite":
            action = f"BEGIN {body} END"
        else:
            op.execute(
                f"CREATE FUNCTION {trigger}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} RETURN NULL; END $$"
            )
            action = f"EXECUTE FUNCTION {trigger}()"
        op.execute(f"CREATE TRIGGER {trigger} AFTER {event} ON {table} FOR EACH ROW {action}")
