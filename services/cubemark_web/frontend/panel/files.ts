/** A build's files, some of which the server makes only when they are first asked for. */

import { refusal, unreachable } from "../http.ts";

const PATIENCE_MS = 10 * 60_000;
/** A renderer that is full refuses, with 503, what it could not start in time. */
const MOST_REFUSALS = 20;
const MOST_SECONDS_BETWEEN_TRIES = 30;

/** `format` is an extension, with a query if it has options. */
export function buildUrl(buildId: string, format: string): string {
  return `/api/v1/builds/${buildId}.${format}`;
}

/** Asks again for as long as the server says to. Rejects with a message fit to show, or with the signal's reason. */
export async function fetchWhenReady(url: string, signal?: AbortSignal): Promise<Response> {
  const deadline = Date.now() + PATIENCE_MS;
  let refusals = 0;
  while (Date.now() < deadline) {
    const response = await fetch(url, { signal }).catch(() => {
      signal?.throwIfAborted();
      throw unreachable();
    });
    if (response.status === 200) return response;
    const isWorthWaiting = response.status === 202 || (response.status === 503 && ++refusals <= MOST_REFUSALS);
    if (!isWorthWaiting) throw await refusal(response);
    const seconds = Math.min(Number(response.headers.get("Retry-After")) || 1, MOST_SECONDS_BETWEEN_TRIES);
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  }
  throw new Error("The server is still making this file. Try again later.");
}

/** Resolves once the image shows the picture at `url`. */
export async function loadPicture(image: HTMLImageElement, url: string, signal?: AbortSignal): Promise<void> {
  // Read to its end, the picture is in the browser's cache, where the image finds it.
  await (await fetchWhenReady(url, signal)).blob();
  image.src = url;
  await image.decode();
}
