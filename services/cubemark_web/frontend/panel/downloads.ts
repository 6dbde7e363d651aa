/** The `downloads` macro's menu. */

import { element } from "../dom.ts";
import { buildUrl, fetchWhenReady } from "./files.ts";

const MAX_NAME_LENGTH = 80;
const SAVING_MS = 60_000;

export class Downloads {
  readonly #size: HTMLInputElement;
  #build = { id: "", name: "" };
  #fetching = new AbortController();

  constructor(private readonly menu: HTMLDetailsElement) {
    this.#size = element("input", menu);
    for (const button of menu.querySelectorAll("button")) {
      button.onclick = () => this.#download(button.dataset.format!);
    }
    menu.onkeydown = (event) => {
      if (event.key !== "Escape") return;
      menu.open = false;
      element("summary", menu).focus();
    };
    addEventListener(
      "pointerdown",
      (event) => menu.open &&= menu.contains(event.target as Node),
    );
  }

  /** `name` is any text. The files are named after it. */
  offer(id: string, name: string): void {
    this.withdraw();
    this.#build = { id, name };
    this.menu.hidden = false;
  }

  /** A file that was asked for still arrives. */
  withdraw(): void {
    this.#build = { id: "", name: "" };
    this.#fetching = new AbortController();
    this.menu.open = false;
    this.menu.hidden = true;
    this.#say("");
  }

  async #download(format: string): Promise<void> {
    if (format === "stl" && !this.#size.reportValidity()) return;
    const options = format === "stl" && this.#size.value ? `?mm=${this.#size.valueAsNumber}` : "";
    const file = `${fileStem(this.#build.name)}.${format.split("?")[0]}`;
    this.#fetching.abort();
    const fetching = this.#fetching = new AbortController();
    this.#say(`Preparing ${file}…`, "busy");
    try {
      const response = await fetchWhenReady(
        buildUrl(this.#build.id, format + options),
        fetching.signal,
      );
      save(await response.blob(), file);
      const warnings = response.headers.get("Cubemark-Warnings");
      if (fetching === this.#fetching) {
        this.#say(warnings ? `Saved ${file}. ${warnings}` : `Saved ${file}.`);
      }
    } catch (error) {
      if (fetching === this.#fetching) {
        this.#say((error as Error).message, "failed");
      }
    }
  }

  #say(text: string, state = ""): void {
    this.menu.dataset.state = state;
    this.menu.open ||= state === "failed";
    element("progress", this.menu).hidden = state !== "busy";
    element("[role=status]", this.menu).textContent = text;
  }
}

/** Safe in any file system, and in a WorldEdit command. */
function fileStem(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? ["build"];
  return words.join("-").slice(0, MAX_NAME_LENGTH);
}

function save(content: Blob, download: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
