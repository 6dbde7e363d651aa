/** The arena's routes. The shapes are those of cubemark_schema.arena. */

export type Side = "left" | "right";
export type Choice = Side | "tie" | "both_bad";

export interface Matchup extends Record<Side, { url: string }> {
  token: string;
  prompt: string;
}

export interface Author {
  model: string;
  provenance: string;
  build_id: string;
  block_count: number;
}

export interface Reveal extends Record<Side, Author> {
  choice: Choice;
}

const TIMEOUT_MS = 20_000;

/** Its message is fit to show. `passing` says that the same request may well succeed next time. */
export class ApiError extends Error {
  constructor(message: string, readonly passing: boolean) {
    super(message);
  }
}

export function fetchMatchup(suite: string): Promise<Matchup> {
  return call(`/api/v1/arena/matchup?${new URLSearchParams({ suite })}`);
}

/** Safe to repeat: the server counts a matchup's first vote only. */
export function castVote(token: string, choice: Choice): Promise<Reveal> {
  return post("/api/v1/arena/votes", { token, choice });
}

export function post<T>(url: string, body: object): Promise<T> {
  return call(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

export async function call<T>(url: string, request: RequestInit = {}): Promise<T> {
  let response: Response;
  try {
    response = await fetch(url, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.ok) return await response.json();
  } catch {
    throw new ApiError("The server could not be reached. Check your connection.", true);
  }
  // A proxy's error page is not a problem document.
  const problem = await response.json().catch(() => null);
  const passing = response.status >= 500 || response.status === 429;
  throw new ApiError(problem?.detail ?? `The server answered with error ${response.status}.`, passing);
}
