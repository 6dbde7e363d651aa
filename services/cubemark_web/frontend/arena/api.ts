/** The arena's routes. The shapes are those of cubemark_schema.arena.votes. */

import { call, post } from "../http.ts";

export type Side = "left" | "right";
export type Choice = Side | "tie" | "both_bad";

export const SIDES: readonly Side[] = ["left", "right"];

export interface Matchup extends Record<Side, { url: string }> {
  token: string;
  prompt: string;
  seen_all: boolean;
}

export interface Author {
  model: string;
  provenance: string;
  build_id: string;
  block_count: number;
}

export interface Reveal extends Record<Side, Author> {
  choice: Choice;
  seen_before: boolean;
}

/** `after` is the token of the matchup on show, whose pair is then not drawn again. */
export function fetchMatchup(suite: string, after?: string): Promise<Matchup> {
  return call(`/api/v1/arena/matchup?${new URLSearchParams({ suite, ...after && { after } })}`);
}

/** Safe to repeat: the server counts a matchup's first vote only. */
export function castVote(token: string, choice: Choice): Promise<Reveal> {
  return post("/api/v1/arena/votes", { token, choice });
}
