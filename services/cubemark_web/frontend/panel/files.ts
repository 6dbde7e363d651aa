/** A build's files, some of which the server makes only when they are first asked for. */

const PATIENCE_MS = 10 * 60_000;
const MOST_SECONDS_BETWEEN_TRIES = 30;

/** `format` is an extension, with a query if it has options. */
export function buildUrl(buildId: string, format: string): string {
  return `/api/v1/builds/${buildId}.${format}`;
}

/** Asks again for as long as the server says to. Rejects with a message fit to show, or with the signal's reason. */
export async function fetchWhenReady(url: string, signal?: AbortSignal): Promise<Response> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const response = await fetch(url, { signal }).catch((cause) => {
      signal?.throwIfAborted();
      throw new Error("The server could not be reached. Check your connection.", { cause });
    });
    if (response.status === 200) return response;
    if (response.status !== 202) {
      // A proxy's error page is not a problem document.
      const problem = await response.json().catch(() => null);
      throw new Error(problem?.detail ?? `The server answered with error ${response.status}.`);
    }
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
