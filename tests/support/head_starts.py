"""Work that is the same for every test's home, done once. Together it takes longer than most tests do."""

import shutil
from contextlib import closing

from flask import Flask
from jinja2 import FileSystemBytecodeCache

from cubemark_runtime.storage.database import Sqlite
from cubemark_runtime.storage.files import locked


def copy_new_databases(patch, folder):
    """A new SQLite file starts as a copy of one that has been through the migrations."""
    migrate, template = Sqlite.migrate, folder / "template.db"
    with closing(Sqlite(template)) as database:
        database.migrate()

    def from_template(database, **options):
        with locked(database._path.with_suffix(".lock")):
            if not database._path.exists():
                shutil.copyfile(template, database._path)
        migrate(database, **options)

    patch.setattr(Sqlite, "migrate", from_template)


def share_compiled_templates(patch, folder):
    create = Flask.create_jinja_environment

    def with_cache(app):
        environment = create(app)
        environment.bytecode_cache = FileSystemBytecodeCache(folder)
        return environment

    patch.setattr(Flask, "create_jinja_environment", with_cache)
