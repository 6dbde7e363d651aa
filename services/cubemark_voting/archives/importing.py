"""Checking a whole archive, and only then storing what is new in it."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import build_key
from cubemark_schema.arena.archives import ArchiveReport, ImportCounts, Remark, imported_label
from cubemark_schema.base import Provenance, content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.samples import SampleFinished
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_schema.text.names import tidy
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_schema.voxel.builds import PaletteName, VoxelConditions, VoxelResult
from cubemark_tracks.voxel import codec
from cubemark_tracks.voxel.build import Build
from cubemark_tracks.voxel.replies import Program
from cubemark_tracks.voxel.sources import identify
from cubemark_voting.archives.layout import MINEBENCH_PROMPTS, PROMPT_FILE, PromptFolder, TaskFinder, fold
from cubemark_voting.archives.votes import ArchivedVote, VoteImport
from cubemark_voting.entries import EntryStore
from cubemark_voting.rating import vote_files
from cubemark_voting.rulings import Rulings

PROVENANCE: Provenance = "reported"
"""Nothing here can check who made an archive's builds, or under what conditions."""

MAX_FILE_BYTES = 1000 * MEGABYTE

_PROMPT_HEADINGS = ("prompt", "prompt_text", "prompt_slug", "task")


class Builder(Protocol):
    """Turns a file's text into a build. The caller supplies it, since running a program is the sandbox's work."""

    def __call__(
        self, text: str, grid: int | None, palette: PaletteName | None, seed: int | None, *, script: bool
    ) -> tuple[Build, VoxelResult]: ...


class _NewBuild(NamedTuple):
    task: Task
    label: str
    result: VoxelResult
    cubes: bytes


class ArchiveImport:
    """Call `check_builds`, then `check_votes`. Nothing is written before `store`, which can be repeated."""

    def __init__(
        self, runtime: Runtime, suite: SuiteWithTasks, source: str, names: Mapping[str, str], builder: Builder
    ) -> None:
        if source in Rulings(runtime.database).exclusions().archives:
            raise BadInput(
                f"The archive {source} was withdrawn. Give another --archive, or bring it back with "
                f"`cubemark arena restore --archive {source}`."
            )
        self._builder = builder
        self._runtime, self._suite, self._source, self._names = runtime, suite, source, names
        self._conditions = VoxelConditions.model_validate(suite.suite.conditions)
        self._tasks = TaskFinder(suite)
        self._votes = VoteImport(runtime, suite, source)
        self._stored = {entry.slot[:2]: entry for entry in EntryStore(runtime.database).entries(suite)}
        self._labels = {fold(label): label for _, label in self._stored}
        self._label = lru_cache(maxsize=None)(self._find_label)
        self._files: dict[tuple[str, str], Path] = {}
        self._built = {slot for slot, entry in self._stored.items() if entry.provenance == PROVENANCE}
        self._models: dict[str, str] = {}
        self._new_builds: list[_NewBuild] = []
        self._new_votes: list[tuple[str, ArchivedVote]] = []
        self._build_files = self._known_builds = self._known_votes = self._bad_votes = 0
        self._problems: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._warnings: list[Remark] = []

    def check_builds(self, folders: Sequence[PromptFolder]) -> Iterator[Path]:
        """Check every build, and yield each file once it is checked."""
        for folder in folders:
            self._warnings += [Remark(file=str(path), message=f"Not read: {why}.") for path, why in folder.skipped]
            task = None
            if folder.builds:
                with self._noting_problems(folder.path):
                    task = self._task_of(folder)
            for name, path in folder.builds:
                self._build_files += 1
                if task:
                    with self._noting_problems(path):
                        self._check_build(task, self._label(name), path)
                yield path

    def check_votes(self, paths: Sequence[Path]) -> None:
        """The files count as one: a row that is in two of them is two votes."""
        votes = []
        for path in {path.resolve(): path for path in paths}.values():
            with self._noting_problems(path):
                text = read_text(path, vote_files.MAX_FILE_BYTES)
                line = None
                for line, cells in vote_files.read_rows(text, str(path), _PROMPT_HEADINGS):
                    try:
                        votes.append(self._read_vote(cells))
                    except BadInput as error:
                        self._problems[str(path), str(error)].append(line)
                        self._bad_votes += 1
                if line is None:
                    raise BadInput("It has no votes. Put one on each line below its header.")
        self._new_votes = self._votes.new_among(votes)
        self._known_votes = len(votes) - len(self._new_votes)

    def store(self) -> None:
        suite, store = self._suite.suite, EntryStore(self._runtime.database)
        for task, label, result, cubes in self._new_builds:
            self._runtime.blobs.put(build_key(result.build_id), cubes)
            sample = SampleFinished(
                sample_id=content_hash([suite.conditions_hash, task.hash, label]),
                track=suite.track,
                conditions_hash=suite.conditions_hash,
                task_hash=task.hash,
                model=label,
                provenance=PROVENANCE,
                repeat=0,
                outcome="succeeded",
                failure=None,
                attempts=1,
                result=result.model_dump(mode="json"),
                cost_usd=None,
                finished_at=datetime.now(UTC),
            )
            store.enter(sample)
        self._votes.append(self._new_votes)

    def report(self) -> ArchiveReport:
        met = {fold(name) for name in self._models}
        unused = [f"No model in the archive is named {name!r}." for name in self._names if name not in met]
        bad_builds = self._build_files - len(self._new_builds) - self._known_builds
        return ArchiveReport(
            suite=self._suite.suite.name,
            source=self._source,
            provenance=PROVENANCE,
            stored=False,
            models=dict(sorted(self._models.items())),
            builds=ImportCounts(new=len(self._new_builds), known=self._known_builds, refused=bad_builds),
            votes=ImportCounts(new=len(self._new_votes), known=self._known_votes, refused=self._bad_votes),
            problems=[Remark(file=file, message=text, lines=lines) for (file, text), lines in self._problems.items()],
            warnings=self._warnings + [Remark(file="--names", message=text) for text in unused],
        )

    @contextmanager
    def _noting_problems(self, path: Path) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self._problems[str(path), str(error).removeprefix(f"{path}, ")] = []

    def _task_of(self, folder: PromptFolder) -> Task:
        """A folder's prompt.txt decides, if it has one: two arenas may call different prompts `castle`."""
        prompt, suite = folder.prompt(), self._suite.suite.name
        if task := self._tasks.find(prompt) if prompt else self._tasks.find_by_folder(folder.path.name):
            if not prompt and fold(folder.path.name) in MINEBENCH_PROMPTS:
                caution = f"It has no {PROMPT_FILE}, so voters see {task.id}'s prompt. MineBench's wording may differ."
                self._warnings.append(Remark(file=str(folder.path), message=caution))
            self._tasks.add_alias(task, folder.path.name)
            return task
        if prompt:
            raise BadInput(f"Its prompt is not in {suite}. Add it to the suite, or import to a new one with --create.")
        raise BadInput(f"{suite} has no task of this id. Rename the folder, or put its prompt in {PROMPT_FILE}.")

    def _find_label(self, name: str) -> str:
        try:
            label = imported_label(tidy(self._names.get(fold(name), name)), self._source)
        except BadInput as error:
            cause = str(error).removeprefix("model: ")
            raise BadInput(f"{name[:80]!r} cannot be a model's name: {cause} --names can rename it.") from None
        self._models[name] = self._labels.setdefault(fold(label), label)
        return self._models[name]

    def _check_build(self, task: Task, label: str, path: Path) -> None:
        slot, conditions = (task.hash, label), self._conditions
        if (first := self._files.setdefault(slot, path)) != path:
            raise BadInput(f"{first} is also the build of this prompt by {label}. Keep one.")
        text, script = read_text(path, MAX_FILE_BYTES), path.suffix.lower() == ".js"
        source, seed = identify(text, script=script), None
        if isinstance(source, Program):
            for setting in ("grid", "palette"):
                if (stated := getattr(source, setting)) not in (None, wanted := getattr(conditions, setting)):
                    raise BadInput(f"It was written for {setting} {stated}, and the suite's is {wanted}. Use another.")
            # The seed is the same in every import, so that the build is too.
            seed = zlib.crc32(f"{task.hash} {label}".encode()) // 2 if source.seed is None else source.seed
        build, result = self._builder(text, conditions.grid, conditions.palette, seed, script=script)
        if conditions.block_limit and result.block_count > conditions.block_limit:
            raise BadInput(
                f"It has {result.block_count:,} blocks, over the suite's limit of {conditions.block_limit:,}."
            )
        self._warnings += [Remark(file=str(path), message=warning) for warning in result.warnings]
        if (stored := self._stored.get(slot)) is None:
            self._new_builds.append(_NewBuild(task, label, result, codec.encode(build)))
            self._built.add(slot)
        elif (stored.provenance, stored.build_id) == (PROVENANCE, result.build_id):
            self._known_builds += 1
        else:
            raise BadInput(f"{label} already has another build of this prompt. Give this one's model another name.")

    def _read_vote(self, cells: Mapping[str, str]) -> ArchivedVote:
        choice = vote_files.read_choice(cells["winner"])
        if empty := [name for name in ("model_a", "model_b", "prompt_id") if not cells[name]]:
            raise BadInput(f"It has no {' or '.join(empty)}, so its builds cannot be found. Add the value.")
        left, right = self._label(cells["model_a"]), self._label(cells["model_b"])
        if left == right:
            raise BadInput(f"{left} is compared with itself. Correct the row, or --names.")
        if (task := self._tasks.find_by_folder(cells["prompt_id"])) is None:
            raise BadInput(
                f"{cells['prompt_id'][:80]!r} is no prompt's id, folder or text in {self._suite.suite.name}."
            )
        if lacking := [label for label in (left, right) if (task.hash, label) not in self._built]:
            raise BadInput(f"There is no build of {task.id} by {' or '.join(lacking)}. Add it, or map it in --names.")
        return ArchivedVote(task.hash, left, right, choice, cells["voter_id"], cells["address_id"], cells["mark"])
