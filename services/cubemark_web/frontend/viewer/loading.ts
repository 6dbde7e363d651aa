/** Fetching a build and meshing it off the main thread. */

import { BuildError } from "./cubes.ts";
import type { Meshed, Reply } from "./mesher_worker.ts";

/** Plain data that holds nothing on the GPU, so it can be fetched ahead, shown in any viewer, or just dropped. */
export interface MeshedBuild extends Meshed {
  /** The cells can take 134 MB and only a slice needs them, so the far smaller file is kept instead. */
  file: Uint8Array<ArrayBuffer>;
}

/** Rejects with an error whose message is fit to show, or with the signal's reason. */
export async function fetchBuild(url: string, signal?: AbortSignal): Promise<MeshedBuild> {
  const file = await download(url, signal);
  signal?.throwIfAborted();
  return { ...await meshInWorker(file, signal), file };
}

async function download(url: string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  let response: Response;
  try {
    response = await fetch(url, { signal });
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    signal?.throwIfAborted();
    throw new BuildError("The build could not be downloaded. Check your connection and try again.", { cause });
  }
  if (response.status === 404) throw new BuildError("This build is not on the server.");
  throw new BuildError(`The server could not send this build (error ${response.status}). Try again in a moment.`);
}

/** Each build has its own worker: ending it is the only way to stop the work, and it frees the cells at once. */
function meshInWorker(file: Uint8Array, signal?: AbortSignal): Promise<Meshed> {
  const worker = new Worker(new URL("mesher_worker.js", import.meta.url), { type: "module" });
  const finished = new AbortController();
  return new Promise<Meshed>((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: finished.signal });
    worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      "error" in data ? reject(new BuildError(data.error)) : resolve(data);
    worker.onerror = () => reject(new BuildError("This browser could not prepare the build. Try reloading the page."));
    worker.postMessage(file);
  }).finally(() => {
    finished.abort();
    worker.terminate();
  });
}
