/** Calling the server. */

const TIMEOUT_MS = 20_000;

/** Only some problems have more than their `detail`. */
export interface Problem {
  detail: string;
}

/** Its message is fit to show. `isTemporary` says that the same request may well succeed next time. */
export class ApiError extends Error {
  constructor(readonly problem: Problem, readonly isTemporary: boolean) {
    super(problem.detail);
  }
}

export function unreachable(): ApiError {
  return new ApiError({ detail: "The server could not be reached. Check your connection." }, true);
}

export async function refusal(response: Response): Promise<ApiError> {
  // A proxy's error page is not a problem document.
  const problem = await response.json().catch(() => null);
  return new ApiError(
    problem?.detail ? problem : { detail: `The server answered with error ${response.status}.` },
    response.status >= 500 || response.status === 429,
  );
}

/** Rejects with an `ApiError`. */
export async function call<T>(url: string, request: RequestInit = {}, timeoutMs = TIMEOUT_MS): Promise<T> {
  let response: Response;
  try {
    response = await fetch(url, { ...request, signal: AbortSignal.timeout(timeoutMs) });
    if (response.ok) return await response.json();
  } catch {
    throw unreachable();
  }
  throw await refusal(response);
}

export function post<T>(url: string, body: object, timeoutMs?: number): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  return call(url, { method: "POST", headers, body: JSON.stringify(body) }, timeoutMs);
}
