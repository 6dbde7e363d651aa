"""All that the command may use of this service. Each name is imported on first use."""

from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark_voting.archives.importing import ArchiveImport
    from cubemark_voting.archives.layout import PROMPT_FILE, PromptFolder, prompt_folders, read_names
    from cubemark_voting.blind_pass.passes import BlindPass
    from cubemark_voting.blind_pass.site import serve_passes
    from cubemark_voting.entrant_changes import remove_samples, rename_entrant
    from cubemark_voting.judged.bundled import add_bundled_pairs, bundled_pairs
    from cubemark_voting.operations import export, leaderboard, make_rulings, voters
    from cubemark_voting.rating.ratings import FittedVotes, fit_votes, rank, rank_at_equal_size
    from cubemark_voting.rating.vote_files import MAX_FILE_BYTES, read_votes
else:
    __getattr__ = import_on_use(__name__)
