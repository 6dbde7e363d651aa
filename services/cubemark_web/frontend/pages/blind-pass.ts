/** A private pass over two models' builds: the arena's screen, each prompt once, and no name until the end. */

import type { Choice, Matchup } from "../arena/api.ts";
import { Screen, SIDES } from "../arena/screen.ts";
import { element } from "../dom.ts";
import { ApiError, call, post } from "../http.ts";
import { bindShortcuts } from "../shortcuts.ts";
import { fetchBuild, linkViewers, Viewer, webglAvailable } from "../viewer/mod.ts";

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
  readonly #viewers = SIDES.map((side) => new Viewer(element(`#${side} .stage-view`)));
  #waiting: Waiting = { total: 0, matchups: [] };
  #loading = new AbortController();

  constructor(private readonly screen: Screen) {
    linkViewers(this.#viewers);
    for (const button of screen.choices) button.onclick = () => this.#vote(button.dataset.choice as Choice);
    screen.skip.onclick = screen.retry.onclick = () => {
      this.#waiting.matchups.push(...this.#waiting.matchups.splice(0, 1));
      this.advance();
    };
    screen.reset.onclick = () => this.#viewers.forEach((viewer) => viewer.resetView());
    bindShortcuts(screen.root);
  }

  async advance(): Promise<void> {
    this.#loading.abort();
    const { signal } = this.#loading = new AbortController();
    for (const viewer of this.#viewers) {
      viewer.clear();
      viewer.resetView();
    }
    this.screen.loading();
    try {
      if (!this.#waiting.matchups.length) this.#waiting = await call("matchups");
      const { total, matchups } = this.#waiting;
      element("#progress").textContent = `Pair ${total - matchups.length + 1} of ${total}.`;
      element("#suite").textContent = matchups[0].suite;
      this.screen.loading(matchups[0].prompt);
      const builds = await Promise.all(SIDES.map((side) => fetchBuild(matchups[0][side].url, signal)));
      if (signal.aborted) return;
      await Promise.all(this.#viewers.map((viewer, side) => viewer.show(builds[side])));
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
    this.#viewers.forEach((viewer) => viewer.clear());
    this.screen.root.remove();
    result.id = "content";
    result.hidden = false;
    result.focus();
  }
}

const screen = new Screen();
if (webglAvailable()) new BlindPass(screen).advance();
else screen.withoutWebgl();
