/** The scripts of macros/viewer.html that draw in 3D. */

export { BuildStage } from "./build_stage.ts";
export { Downloads } from "./downloads.ts";
export { ViewControls } from "./view_controls.ts";
export { ViewerPanel } from "./viewer_panel.ts";
