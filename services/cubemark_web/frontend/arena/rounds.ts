/** The supply of matchups, kept one ahead of the voter. */

import { fetchMatchup, type Matchup } from "./api.ts";
import { type Downloaded, fetchPair } from "./pair_view.ts";

/** Well inside a token's life, so that a voter who comes back after a break is not handed an expired matchup. */
const FRESH_MS = 10 * 60_000;

export interface Round {
  matchup: Matchup;
  pair: Promise<Downloaded[]>;
  drawnAt: number;
  /** Stops downloading and meshing. */
  loading: AbortController;
}

export class Rounds {
  #ahead: Promise<Round | null> | null = null;

  constructor(private readonly suite: string) {}

  /** The round that was fetched ahead, if it is still good; otherwise a new one. */
  async take(): Promise<Round> {
    const ahead = this.#ahead;
    this.#ahead = null;
    const round = await ahead;
    // If no other pair was left, the voter may have skipped the one on show, so the server is asked again.
    const isGood = round && !round.matchup.seen_all && !round.loading.signal.aborted;
    if (isGood && Date.now() - round.drawnAt < FRESH_MS) return round;
    round?.loading.abort();
    return this.#draw();
  }

  /**
   * Call this only once a round has arrived. The first matchup sets the voter's cookie, and a token is good only with
   * its own cookie, so two first requests at once would spoil one of them.
   */
  fetchAhead(shown: Round): void {
    this.#ahead ??= this.#draw(shown.matchup.token).catch(() => null);
  }

  /** Whatever made the server refuse one token probably spoils the next as well. */
  dropAhead(): void {
    this.#ahead?.then((round) => round?.loading.abort());
    this.#ahead = null;
  }

  async #draw(after?: string): Promise<Round> {
    const matchup = await fetchMatchup(this.suite, after);
    const loading = new AbortController();
    const pair = fetchPair(matchup, loading.signal);
    pair.catch(() => loading.abort());
    return { matchup, pair, loading, drawnAt: Date.now() };
  }
}
