"""All that the command may use of this service. Each name is imported on first use."""

from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark_simulation.design import Design, doubling_lengths, families_named
    from cubemark_simulation.release import write_set
    from cubemark_simulation.training import training_instance
else:
    __getattr__ = import_on_use(__name__)
