/** What the arena's page shows in each phase. Text from the server is only ever set as text. */

import { element } from "../dom.ts";
import { Downloads } from "../panel/downloads.ts";
import type { Choice, Reveal, Side } from "./api.ts";

type Phase = "loading" | "open" | "sending" | "revealed" | "stuck";

export const SIDES: readonly Side[] = ["left", "right"];

export class Screen {
  readonly root = element(".arena");
  readonly choices = [...this.root.querySelectorAll<HTMLButtonElement>("[data-choice]")];
  readonly skip = element<HTMLButtonElement>("#skip");
  readonly next = element<HTMLButtonElement>("#next");
  readonly retry = element<HTMLButtonElement>("#retry");
  readonly reset = element<HTMLButtonElement>("#reset");
  readonly #prompt = element("#prompt");
  readonly #trouble = element("#trouble");
  readonly #downloads = {
    left: new Downloads(element("#left .downloads")),
    right: new Downloads(element("#right .downloads")),
  };

  /** Until the matchup has come, there is nothing to skip. */
  loading(prompt?: string): void {
    this.#enter("loading", "Loading the builds…");
    this.#prompt.textContent = prompt ?? "";
    this.skip.disabled = prompt === undefined;
  }

  open(): void {
    this.#enter("open", "Drag to turn. Scroll or pinch to zoom.");
  }

  sending(choice: Choice): void {
    this.#enter("sending", "Sending your vote…", choice);
  }

  unsent(reason: string): void {
    this.#enter("open", `${reason} Vote again: it will count once.`);
    element("#status").classList.add("bad");
  }

  revealed(reveal: Reveal): void {
    this.#enter("revealed", "Your vote was counted.", reveal.choice);
    for (const side of SIDES) {
      const { model, provenance, build_id, block_count } = reveal[side];
      const author = element(`#${side} .side-author`);
      element(".model", author).textContent = model;
      element(".badge", author).textContent = element(".badge", author).dataset.provenance = provenance;
      element(".detail", author).textContent = `${block_count.toLocaleString("en-GB")} blocks`;
      this.#downloads[side].offer(build_id, `${model} ${this.#prompt.textContent}`);
    }
    this.next.focus();
  }

  stuck(heading: string, reason: string): void {
    this.#enter("stuck", "");
    element("h2", this.#trouble).textContent = heading;
    element("p", this.#trouble).textContent = reason;
    this.retry.focus();
  }

  withoutWebgl(): void {
    element("#no-webgl").hidden = false;
  }

  #enter(phase: Phase, status: string, chosen?: Choice): void {
    this.root.dataset.phase = phase;
    element("#status").textContent = status;
    element("#status").classList.remove("bad");
    for (const button of this.choices) {
      button.disabled = phase !== "open";
      button.classList.toggle("chosen", button.dataset.choice === chosen);
    }
    for (const side of SIDES) {
      element(`#${side}`).classList.toggle("chosen", side === chosen);
      element(`#${side} .side-author`).hidden = phase !== "revealed";
      this.#downloads[side].withdraw();
    }
    this.reset.disabled = phase === "loading" || phase === "stuck";
    this.skip.disabled = phase === "sending";
    this.skip.hidden = phase === "revealed";
    this.next.hidden = phase !== "revealed";
    this.#trouble.hidden = phase !== "stuck";
  }
}
