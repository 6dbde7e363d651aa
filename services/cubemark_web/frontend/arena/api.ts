/** The arena's routes. The shapes are those of cubemark_schema.arena.votes. */

import { call, post } from "../http.ts";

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

export function fetchMatchup(suite: string): Promise<Matchup> {
  return call(`/api/v1/arena/matchup?${new URLSearchParams({ suite })}`);
}

/** Safe to repeat: the server counts a matchup's first vote only. */
export function castVote(token: string, choice: Choice): Promise<Reveal> {
  return post("/api/v1/arena/votes", { token, choice });
}
