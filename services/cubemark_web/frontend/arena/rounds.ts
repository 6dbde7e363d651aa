/** The supply of matchups, kept one ahead of the voter. */

import { fetchBuild, type MeshedBuild } from "../viewer/mod.ts";
import { fetchMatchup, type Matchup } from "./api.ts";

/** Well inside a token's life, so that a voter who comes back after a break is not handed an expired matchup. */
const FRESH_MS = 10 * 60_000;

export interface Round {
  matchup: Matchup;
  builds: Promise<[MeshedBuild, MeshedBuild]>;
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
    if (round && !round.loading.signal.aborted && Date.now() - round.drawnAt < FRESH_MS) return round;
    round?.loading.abort();
    return this.#draw();
  }

  /**
   * Call this only once a round has arrived. The first matchup sets the voter's cookie, and a token is good only with
   * its own cookie, so two first requests at once would spoil one of them.
   */
  fetchAhead(): void {
    this.#ahead ??= this.#draw().catch(() => null);
  }

  /** Whatever made the server refuse one token probably spoils the next as well. */
  dropAhead(): void {
    this.#ahead?.then((round) => round?.loading.abort());
    this.#ahead = null;
  }

  async #draw(): Promise<Round> {
    const matchup = await fetchMatchup(this.suite);
    const loading = new AbortController();
    const builds = Promise.all([
      fetchBuild(matchup.left.url, loading.signal),
      fetchBuild(matchup.right.url, loading.signal),
    ]);
    builds.catch(() => loading.abort());
    return { matchup, builds, loading, drawnAt: Date.now() };
  }
}
