/** The `player` macro: steps through a history, and lays an answer over it. */

import { element } from "../dom.ts";
import { counted } from "../wording.ts";
import { differences, pictureAfter, type Replay, worldAfter } from "./world.ts";
import { WorldView } from "./world_view.ts";

const MS_PER_EVENT = 900;

export class Player {
  answer: number[] | null = null;
  #at = 0;
  #overlaid = false;
  #timer?: ReturnType<typeof setInterval>;
  readonly #view: WorldView;
  readonly #slider: HTMLInputElement;
  readonly #events: HTMLElement[];

  constructor(readonly root: HTMLElement, readonly replay: Replay, readonly onSeek?: (eventCount: number) => void) {
    this.#view = new WorldView(element(".world-view", root), replay);
    this.#slider = element<HTMLInputElement>("input[type=range]", root);
    this.#events = [...root.querySelectorAll<HTMLElement>(".events button")];
    this.#slider.addEventListener("input", () => this.seek(this.#slider.valueAsNumber));
    this.#events.forEach((button, eventCount) => button.addEventListener("click", () => this.seek(eventCount)));
    this.#action("back").addEventListener("click", () => this.seek(this.#at - 1));
    this.#action("forward").addEventListener("click", () => this.seek(this.#at + 1));
    this.#action("play").addEventListener("click", () => this.#timer ? this.seek(this.#at) : this.#play());
    this.#action("overlay").addEventListener("click", () => this.seek(replay.steps.length, !this.#overlaid));
    // Unlike the page's other shortcuts, these repeat while they are held.
    addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!move || event.defaultPrevented || event.altKey || event.metaKey || !root.offsetParent) return;
      event.preventDefault();
      this.seek(this.#at + move);
    });
  }

  /** Stops playing, and shows the world after so many events. */
  seek(eventCount: number, overlaid = false): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#show(eventCount, overlaid);
    this.onSeek?.(this.#at);
  }

  #play(): void {
    const last = this.replay.steps.length;
    this.#timer = setInterval(
      () => this.#at + 1 < last ? this.#show(this.#at + 1) : this.seek(last),
      MS_PER_EVENT,
    );
    this.#show(this.#at < last ? this.#at + 1 : 0);
  }

  #show(eventCount: number, overlaid = false): void {
    const last = this.replay.steps.length;
    const at = this.#at = Math.max(0, Math.min(last, eventCount));
    const answer = overlaid ? this.answer : null;
    this.#overlaid = answer !== null;
    const wrong = answer && differences(answer, worldAfter(this.replay, at));
    this.#view.show(answer && wrong ? { cells: answer, wrong } : pictureAfter(this.replay, at));

    const moment = at ? `event ${at} of ${last}` : "the start";
    const changes = at ? `${counted(this.replay.steps[at - 1].changes.length, "cell")} changed` : "";
    element("[data-moment]", this.root).textContent = wrong
      ? `The answer, over the world ${at ? "after" : "at"} ${moment}`
      : [at ? `Event ${at} of ${last}` : "The start", changes].filter(Boolean).join(" · ");
    element("[data-words]", this.root).textContent = wrong
      ? (wrong.size ? `They differ in ${counted(wrong.size, "cell")}.` : "They agree in every cell.")
      : element(".words", this.#events[at]).textContent;

    this.root.toggleAttribute("data-overlaid", this.#overlaid);
    this.#slider.value = `${at}`;
    this.#action("play").textContent = this.#timer ? "Pause" : "Play";
    this.#action("overlay").hidden = !this.answer;
    this.#action("overlay").ariaPressed = `${this.#overlaid}`;
    this.#markEvent(at);
  }

  #markEvent(at: number): void {
    this.#events.forEach((button, index) => {
      button.ariaCurrent = index === at ? "step" : null;
      button.tabIndex = index === at ? 0 : -1;
    });
    // `scrollIntoView` would move the whole page too.
    const list = element(".events", this.root), current = this.#events[at];
    if (list.contains(document.activeElement)) current.focus({ preventScroll: true });
    list.scrollTop = current.offsetTop - (list.clientHeight - current.offsetHeight) / 2;
  }

  #action(name: string): HTMLElement {
    return element(`[data-action=${name}]`, this.root);
  }
}
