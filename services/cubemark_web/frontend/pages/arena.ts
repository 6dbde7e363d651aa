/** The arena: show a pair, take a vote, reveal who built what, go on. */

import { castVote, type Choice } from "../arena/api.ts";
import { PairView } from "../arena/pair_view.ts";
import { type Round, Rounds } from "../arena/rounds.ts";
import { ArenaScreen } from "../arena/screen.ts";
import { ApiError } from "../http.ts";
import { webglAvailable } from "../viewer/mod.ts";

class Arena {
  readonly #view = new PairView();
  readonly #rounds: Rounds;
  #round: Round | null = null;
  /** Counts calls of `advance`, so that one which was skipped while loading leaves the screen alone. */
  #turn = 0;
  #showsRepeats = false;

  constructor(private readonly screen: ArenaScreen) {
    this.#rounds = new Rounds(screen.root.dataset.suite!);
    for (const button of screen.choices) button.onclick = () => this.#vote(button.dataset.choice as Choice);
    for (const button of [screen.skip, screen.next, screen.retry]) button.onclick = () => this.advance();
    screen.reset.onclick = () => this.#view.resetView();
    screen.keepLooking.onclick = () => {
      this.#showsRepeats = true;
      this.advance();
    };
  }

  async advance(): Promise<void> {
    const turn = ++this.#turn;
    this.#round?.loading.abort();
    this.#view.clear();
    this.screen.loading();
    try {
      const round = this.#round = await this.#rounds.take();
      if (round.matchup.seen_all && !this.#showsRepeats) return this.screen.finished();
      this.screen.loading(round.matchup.prompt);
      const pair = await round.pair;
      if (turn !== this.#turn) return;
      await this.#view.show(pair);
      if (turn !== this.#turn) return;
      this.screen.open(round.matchup.seen_all);
      if (!round.matchup.seen_all) this.#rounds.fetchAhead(round);
    } catch (error) {
      if (turn === this.#turn) this.screen.stuck("This pair could not be shown", (error as Error).message);
    }
  }

  async #vote(choice: Choice): Promise<void> {
    this.screen.sending(choice);
    try {
      this.screen.revealed(await castVote(this.#round!.matchup.token, choice));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.isTemporary) return this.screen.unsent(error.message);
      this.#rounds.dropAhead();
      this.screen.stuck("Your vote was not counted", error.message);
    }
  }
}

const screen = new ArenaScreen();
if (webglAvailable()) new Arena(screen).advance();
else screen.withoutWebgl();
