/** The build viewer: all that pages may import. */

export { fetchBuild, type MeshedBuild } from "./loading.ts";
export { linkViewers, Viewer } from "./viewer.ts";
export { webglAvailable } from "./viewport.ts";
