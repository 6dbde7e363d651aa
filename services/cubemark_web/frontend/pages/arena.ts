/** The arena: show a pair, take a vote, reveal who built what, go on. */

import { castVote, type Choice } from "../arena/api.ts";
import { type Round, Rounds } from "../arena/rounds.ts";
import { Screen, SIDES } from "../arena/screen.ts";
import { element } from "../dom.ts";
import { ApiError } from "../http.ts";
import { bindShortcuts } from "../shortcuts.ts";
import { linkViewers, Viewer, webglAvailable } from "../viewer/mod.ts";

class Arena {
  readonly #viewers = SIDES.map((side) => new Viewer(element(`#${side} .stage-view`)));
  readonly #rounds: Rounds;
  #round: Round | null = null;
  /** Counts calls of `advance`, so that one which was skipped while loading leaves the screen alone. */
  #turn = 0;

  constructor(private readonly screen: Screen) {
    this.#rounds = new Rounds(screen.root.dataset.suite!);
    linkViewers(this.#viewers);
    for (const button of screen.choices) button.onclick = () => this.#vote(button.dataset.choice as Choice);
    for (const button of [screen.skip, screen.next, screen.retry]) button.onclick = () => this.advance();
    screen.reset.onclick = () => this.#viewers.forEach((viewer) => viewer.resetView());
    bindShortcuts(screen.root);
  }

  async advance(): Promise<void> {
    const turn = ++this.#turn;
    this.#round?.loading.abort();
    for (const viewer of this.#viewers) {
      viewer.clear();
      viewer.resetView();
    }
    this.screen.loading();
    try {
      const round = this.#round = await this.#rounds.take();
      this.screen.loading(round.matchup.prompt);
      const builds = await round.builds;
      if (turn !== this.#turn) return;
      await Promise.all(this.#viewers.map((viewer, side) => viewer.show(builds[side])));
      if (turn !== this.#turn) return;
      this.screen.open();
      this.#rounds.fetchAhead();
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
      if (error.passing) return this.screen.unsent(error.message);
      this.#rounds.dropAhead();
      this.screen.stuck("Your vote was not counted", error.message);
    }
  }
}

const screen = new Screen();
if (webglAvailable()) new Arena(screen).advance();
else screen.withoutWebgl();
