/** The import routes. The shapes are those of cubemark_schema.voxel.imports. */

import { type ApiError, post } from "../http.ts";

/** Time to send the largest import over a slow line. */
const TIMEOUT_MS = 15 * 60_000;

export interface Setting {
  grid: number;
  palette: string;
  block_limit: number | null;
}

export interface Import extends Setting {
  build_id: string;
  block_count: number;
  warnings: string[];
  expires_at: string;
}

/** Only a fault of the text has more than its `detail`. */
export interface ImportProblem {
  detail: string;
  line?: number | null;
  text_line?: number | null;
  warnings?: string[];
  excerpt?: string | null;
  repair_message?: string;
}

export function fetchInstructions(request: Setting & { prompt: string }) {
  return ask<{ text: string }>("/api/v1/imports/instructions", request);
}

export function sendImport(request: Setting & { text: string }) {
  return ask<Import>("/api/v1/imports", request);
}

function ask<T>(url: string, body: object): Promise<T | ImportProblem> {
  return post<T>(url, body, TIMEOUT_MS).catch((error: ApiError) => error.problem);
}
