"""All that the command may use of this service. Each name is imported on first use."""

from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark_export.formats import EXTENSIONS, FORMATS, NO_OPTIONS, convert, settle_options
    from cubemark_export.scenes.contact_sheet import contact_sheet
    from cubemark_export.scenes.glb import write as scene_glb
    from cubemark_export.scenes.packing.folders import id_of, pack_folder
    from cubemark_export.scenes.pictures import render_views
else:
    __getattr__ = import_on_use(__name__)
