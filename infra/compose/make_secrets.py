"""Makes the secrets once, and gives each container only its own: `make_secrets.py FOLDER`.

Each subfolder is a volume. A service has its own as its working folder, where it finds `.env`.
"""

import hashlib
import json
import secrets
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from cubemark_runtime.storage.files import write_durably
from cubemark_runtime.topology import SERVICES, Needs

DATABASE_PASSWORD = "CUBEMARK_DATABASE_PASSWORD"
STORE_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
COMMAND_NEEDS = Needs(secrets=("SECRET", "SERVICE_TOKEN", "SANDBOX_TOKEN"), database=True, blobs=True)
_TOKEN_HASH = "CUBEMARK_SANDBOX_TOKEN_HASH"


def make_secrets(folder: Path) -> None:
    names = {holder: _secret_names(needs) for holder, needs in {**SERVICES, "cli": COMMAND_NEEDS}.items()}
    values = _recall(folder / "all" / "secrets.json", {name for held in names.values() for name in held})
    for holder, held in names.items():
        _share(folder / holder / ".env", "".join(f"{name}={values[name]}\n" for name in held))
    _share(folder / "database" / "password", values[DATABASE_PASSWORD])
    _share(folder / "blobs" / "s3.json", _store_identities(values))


def _secret_names(needs: Needs) -> list[str]:
    return [
        *(f"CUBEMARK_{name}" for name in needs.secrets),
        *([DATABASE_PASSWORD] if needs.database else []),
        *(STORE_KEYS if needs.blobs else []),
    ]


def _recall(path: Path, names: Iterable[str]) -> dict[str, str]:
    """What was made before is kept: PostgreSQL reads its password only on its first start."""
    values = {name: secrets.token_hex(32) for name in names} | (json.loads(path.read_text()) if path.exists() else {})
    values[_TOKEN_HASH] = hashlib.sha256(values["CUBEMARK_SANDBOX_TOKEN"].encode()).hexdigest()
    write_durably(path, json.dumps(values, indent=2, sort_keys=True).encode())
    return values


def _store_identities(values: Mapping[str, str]) -> str:
    keys = {"accessKey": values[STORE_KEYS[0]], "secretKey": values[STORE_KEYS[1]]}
    return json.dumps({"identities": [{"name": "cubemark", "credentials": [keys], "actions": ["Admin"]}]})


def _share(path: Path, text: str) -> None:
    """Readable by whichever user the container runs as. The volume is what keeps others out."""
    write_durably(path, text.encode())
    path.chmod(0o444)
    path.parent.chmod(0o755)


if __name__ == "__main__":
    make_secrets(Path(sys.argv[1]))
