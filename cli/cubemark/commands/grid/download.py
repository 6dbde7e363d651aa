"""`cubemark grid download`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import out_option
from cubemark.outputs import write
from cubemark.terminal import JsonFlag, note, print_json
from cubemark_schema.errors import BadInput, CubemarkError
from cubemark_schema.text.reading import MEGABYTE, decode_text

DATASET = "xzx34/Grid-Bench"
CREDIT = "Grid-Bench is by Xu et al. (arXiv 2610.22312), under CC BY 4.0."
DEFAULT_ENDPOINT = "https://huggingface.co"
MAX_BYTES = 500 * MEGABYTE
_TIMEOUT_SECONDS = 60


def download(
    out: Annotated[Path, out_option("The folder to put it in.", "DIR")] = Path("grid-bench"),
    revision: Annotated[str, typer.Option(help="A branch, tag or commit of the dataset.")] = "main",
    force: Annotated[bool, typer.Option("--force", help="Replace another dataset in that folder.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fetch Grid-Bench's own release from Hugging Face, and check every row.

    `HF_ENDPOINT` names a mirror, and `HF_TOKEN` is sent if it is set.

    Example: `cubemark grid download --out grid-bench`
    """
    import hashlib
    from urllib.parse import quote

    from cubemark_tracks.grid.dataset import RELEASED_FILE, parse_dataset

    data = _fetch(f"/datasets/{DATASET}/resolve/{quote(revision, safe='')}/{RELEASED_FILE}")
    try:
        rows = parse_dataset(decode_text(data, RELEASED_FILE), RELEASED_FILE)
    except BadInput as error:
        raise CubemarkError(f"The download is not a sound dataset, so nothing was saved. {error}") from None
    file = out / RELEASED_FILE
    if file.exists() and not force and file.read_bytes() != data:
        raise BadInput(f"{file} holds another dataset. Choose another folder for --out, or add --force.")
    write(file, data)
    note(CREDIT)
    if as_json:
        print_json({"path": str(file), "n_instances": len(rows), "sha256": hashlib.sha256(data).hexdigest()})
    else:
        print(f"Saved {len(rows):,} instances in {file}. Use them with --data {out}")


def _fetch(path: str) -> bytes:
    import httpx

    from cubemark_runtime.settings import read_environment

    environment = read_environment()
    url = (environment.get("HF_ENDPOINT") or DEFAULT_ENDPOINT).rstrip("/") + path
    token = environment.get("HF_TOKEN", "").strip()
    # httpx drops this header when a redirect leads to another host.
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    data = bytearray()
    try:
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS) as response:
            if response.status_code != httpx.codes.OK:
                cure = "Check --revision and HF_TOKEN" if response.status_code in (401, 403, 404) else "Try again later"
                raise CubemarkError(f"{response.url.host} answered {response.status_code} for {DATASET}. {cure}.")
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > MAX_BYTES:
                    raise CubemarkError(f"The download passed {MAX_BYTES // MEGABYTE} MB. Check HF_ENDPOINT.")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        # The error's own text can quote the token.
        raise CubemarkError(
            f"Cannot download {DATASET} ({type(error).__name__}). Check the connection, HF_ENDPOINT and HF_TOKEN."
        ) from None
    return bytes(data)
