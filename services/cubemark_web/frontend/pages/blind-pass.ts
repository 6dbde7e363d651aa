/** A private pass over two models' work: the arena's screen, each prompt once, and no name until the end. */

import type { Choice, Matchup } from "../arena/api.ts";
import { fetchPair, PairView } from "../arena/pair_view.ts";
import { ArenaScreen } from "../arena/screen.ts";
import { element } from "../dom.ts";
import { ApiError, call, post } from "../http.ts";
import { webglAvailable } from "../viewer/mod.ts";

interface Waiting {
  total: number;
  matchups: (Matchup & { suite: string })[];
}

interface Result {
  suite: string;
  verdict: string;
  summary: string;
  rows: string[][];
}

class BlindPass {
  readonly #view = new PairView();
  #waiting: Waiting = { total: 0, matchups: [] };
  #loading = new AbortController();

  constructor(private readonly screen: ArenaScreen) {
    for (const button of screen.choices) button.onclick = () => this.#vote(button.dataset.choice as Choice);
    screen.skip.onclick = screen.retry.onclick = () => {
      this.#waiting.matchups.push(...this.#waiting.matchups.splice(0, 1));
      this.advance();
    };
    screen.reset.onclick = () => this.#view.resetView();
  }

  async advance(): Promise<void> {
    this.#loading.abort();
    const { signal } = this.#loading = new AbortController();
    this.#view.clear();
    this.screen.loading();
    try {
      if (!this.#waiting.matchups.length) this.#waiting = await call("matchups");
      const { total, matchups } = this.#waiting;
      element("#progress").textContent = `Pair ${total - matchups.length + 1} of ${total}.`;
      element("#suite").textContent = matchups[0].suite;
      this.screen.loading(matchups[0].prompt);
      const pair = await fetchPair(matchups[0], signal);
      if (signal.aborted) return;
      await this.#view.show(pair);
      if (!signal.aborted) this.screen.open();
    } catch (error) {
      if (!signal.aborted) this.screen.stuck("This pair could not be shown", (error as Error).message);
    }
  }

  async #vote(choice: Choice): Promise<void> {
    this.screen.sending(choice);
    try {
      const { token } = this.#waiting.matchups[0];
      const { results } = await post<{ results: Result[] | null }>("votes", { token, choice });
      this.#waiting.matchups.shift();
      if (results) this.#end(results);
      else this.advance();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.screen.stuck("Your vote was not counted", `${error.message} If the command has stopped, run it again.`);
    }
  }

  #end(results: Result[]): void {
    const result = element("#result");
    for (const { suite, verdict, summary, rows } of results) {
      const section = element<HTMLTemplateElement>("#suite-result").content.cloneNode(true) as HTMLElement;
      element(".verdict", section).textContent = verdict;
      element(".badge", section).textContent = suite;
      element(".summary", section).textContent = summary;
      element("[aria-label]", section).ariaLabel += ` in ${suite}`;
      for (const cells of rows) {
        const row = element<HTMLTableSectionElement>("tbody", section).insertRow();
        for (const cell of cells) row.insertCell().textContent = cell;
      }
      result.append(section);
    }
    this.#view.clear();
    this.screen.root.remove();
    result.id = "content";
    result.hidden = false;
    result.focus();
  }
}

const screen = new ArenaScreen();
if (webglAvailable()) new BlindPass(screen).advance();
else screen.withoutWebgl();
