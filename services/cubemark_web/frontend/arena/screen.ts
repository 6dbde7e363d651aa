/** What the arena's page shows in each phase. Text from the server is only ever set as text. */

import { element } from "../dom.ts";
import { Downloads } from "../panel/downloads.ts";
import { bindShortcuts } from "../shortcuts.ts";
import { counted } from "../wording.ts";
import { type Choice, type Reveal, type Side, SIDES } from "./api.ts";

type Phase = "loading" | "open" | "sending" | "revealed" | "stuck" | "finished";

const LONG_PROMPT = 140;

export class ArenaScreen {
  readonly root = element(".arena");
  readonly choices = [...this.root.querySelectorAll<HTMLButtonElement>("[data-choice]")];
  readonly skip = element<HTMLButtonElement>("#skip");
  readonly next = element<HTMLButtonElement>("#next");
  readonly retry = element<HTMLButtonElement>("#retry");
  readonly reset = element<HTMLButtonElement>("#reset");
  readonly keepLooking = element<HTMLButtonElement>("#go-on");
  readonly #prompt = element("#prompt");
  readonly #trouble = element("#trouble");
  readonly #downloads = {
    left: new Downloads(element("#left .downloads")),
    right: new Downloads(element("#right .downloads")),
  };

  constructor() {
    bindShortcuts(this.root);
    this.root.scrollIntoView({ block: "end" });
    new ResizeObserver(() => this.#offerOnlyShownKeys()).observe(this.root);
    for (const side of SIDES) {
      const other = side === "left" ? "right" : "left";
      // With the focus, the canvas takes the arrow keys that it says it uses.
      element(`#${side} .stage-view`).onpointerdown = ({ target }) => (target as HTMLElement).focus();
      element(`#${side} [data-enlarge]`).onclick = () => this.#enlarge(this.root.dataset.enlarged ? null : side);
      element(`#${side} [data-other]`).onclick = () => {
        this.#enlarge(other);
        element(`#${other} [data-other]`).focus();
      };
    }
    addEventListener("keydown", ({ key, defaultPrevented }) => {
      if (key === "Escape" && !defaultPrevented && this.root.dataset.enlarged) this.#enlarge(null);
    });
  }

  /** Until the matchup has come, there is nothing to skip. */
  loading(prompt?: string): void {
    this.#enter("loading", "Loading the pair…");
    this.#prompt.textContent = prompt ?? "";
    this.#prompt.classList.toggle("long", (prompt?.length ?? 0) > LONG_PROMPT);
    this.#prompt.scrollTop = 0;
    this.skip.disabled = prompt === undefined;
  }

  open(isRepeat = false): void {
    this.#enter(
      "open",
      isRepeat ? "You have seen this pair, so a vote will not count." : "Drag to turn. Scroll or pinch to zoom.",
    );
  }

  /** The voter has voted on every pair. */
  finished(): void {
    this.#enter("finished", "");
    this.#prompt.textContent = "Thank you for voting";
    element("#finished").focus();
  }

  sending(choice: Choice): void {
    this.#enter("sending", "Sending your vote…", choice);
  }

  unsent(reason: string): void {
    this.#enter("open", `${reason} Vote again: it will count once.`);
    element("#status").classList.add("bad");
  }

  revealed(reveal: Reveal): void {
    const outcome = reveal.seen_before
      ? "You had seen this pair, so the vote does not count."
      : "Your vote was counted.";
    this.#enter("revealed", outcome, reveal.choice);
    const { suite, makes } = this.root.dataset;
    for (const side of SIDES) {
      const { model, provenance, build_id, block_count } = reveal[side];
      const author = element(`#${side} .side-author`);
      const path = encodeURIComponent(model).replaceAll("%2F", "/");
      const href = `/models/${path}?${new URLSearchParams({ suite: suite! })}`;
      Object.assign(element(".model", author), { textContent: model, href });
      element(".badge", author).textContent = element(".badge", author).dataset.provenance = provenance;
      if (makes !== "build") continue;
      element(".detail", author).textContent = counted(block_count, "block");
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
    const isEmpty = ["loading", "stuck", "finished"].includes(phase);
    if (isEmpty || phase === "revealed") this.#enlarge(null);
    for (const tools of this.root.querySelectorAll<HTMLElement>(".stage-tools")) tools.hidden = isEmpty;
    this.reset.disabled = isEmpty;
    this.skip.disabled = phase === "sending" || phase === "finished";
    this.skip.hidden = phase === "revealed";
    this.next.hidden = phase !== "revealed";
    this.#trouble.hidden = phase !== "stuck";
    element("#finished").hidden = phase !== "finished";
  }

  #enlarge(enlarged: Side | null): void {
    this.root.dataset.enlarged = enlarged ?? "";
    for (const side of SIDES) {
      element(`#${side} [data-enlarge]`, this.root).textContent = enlarged ? "Show both" : "Enlarge";
      element(`#${side} [data-other]`, this.root).hidden = !enlarged;
    }
    this.root.scrollIntoView({ block: "end" });
  }

  /** A vote is final, so a key casts one only while its button shows it. Small and touch screens show none. */
  #offerOnlyShownKeys(): void {
    for (const button of this.choices) {
      const key = element("kbd", button);
      button.setAttribute("aria-keyshortcuts", key.offsetWidth ? key.textContent! : "");
    }
  }
}
