/** The build viewer. A page that shows only scenes or puzzles imports viewport.ts instead, and loads none of this. */

export { fetchBuild, type MeshedBuild } from "./loading.ts";
export { linkViewers, Viewer } from "./viewer.ts";
export { webglAvailable } from "./viewport.ts";
