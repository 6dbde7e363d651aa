/** The build viewer: all that pages may import. */

export { fetchBuild, type MeshedBuild } from "./loading.ts";
export { linkViewers, Viewer, webglAvailable } from "./viewer.ts";
