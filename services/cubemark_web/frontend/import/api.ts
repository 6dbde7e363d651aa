/** The import routes. The shapes are those of cubemark_schema.imports. */

export interface Setting {
  grid: number;
  palette: string;
}

export interface Import extends Setting {
  build_id: string;
  block_count: number;
  warnings: string[];
  expires_at: string;
}

/** Only a fault of the text has more than its `detail`. */
export interface Problem {
  detail: string;
  line?: number | null;
  excerpt?: string | null;
  repair_message?: string;
}

export function fetchInstructions(request: Setting & { prompt: string; block_limit: number | null }) {
  return post<{ text: string }>("/api/v1/imports/instructions", request);
}

export function sendImport(request: Setting & { text: string }) {
  return post<Import>("/api/v1/imports", request);
}

async function post<T>(url: string, body: object): Promise<T | Problem> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => null);
  if (!response) return { detail: "The server could not be reached. Check your connection." };
  // A proxy's error page is not a problem document.
  const answer = await response.json().catch(() => null);
  const isUnderstood = answer && (response.ok || answer.detail);
  return isUnderstood ? answer : { detail: `The server answered with error ${response.status}.` };
}
