/** The `downloads` macro's menu. */

import { element } from "../dom.ts";
import { buildUrl, fetchWhenReady } from "./files.ts";

const MAX_NAME_LENGTH = 80;
const SAVING_MS = 60_000;

export class Downloads {
  readonly #size: HTMLInputElement;
  #build = { id: "", name: "" };
  /** The line that reports on each file that was asked for, by its address. */
  readonly #reports = new Map<string, HTMLElement>();

  constructor(private readonly menu: HTMLDetailsElement) {
    this.#size = element("input", menu);
    for (const button of menu.querySelectorAll("button")) {
      button.onclick = () => this.#download(button.dataset.format!);
    }
    menu.onkeydown = (event) => {
      if (event.key !== "Escape" || !menu.open) return;
      event.preventDefault();
      menu.open = false;
      element("summary", menu).focus();
    };
    addEventListener("pointerdown", (event) => {
      if (!menu.contains(event.target as Node)) menu.open = false;
    });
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
    this.#reports.clear();
    this.menu.open = false;
    this.menu.hidden = true;
    this.#showReports();
  }

  /** Several files may be under way at once. Asking again for one of them changes nothing. */
  async #download(format: string): Promise<void> {
    if (format === "stl" && !this.#size.reportValidity()) return;
    const options = format === "stl" && this.#size.value ? `?mm=${this.#size.valueAsNumber}` : "";
    const url = buildUrl(this.#build.id, format + options);
    if (this.#reports.get(url)?.dataset.state === "busy") return;
    const file = `${fileStem(this.#build.name)}.${format.split("?")[0]}`;
    const line = document.createElement("p");
    this.#reports.set(url, line);
    const report = (text: string, state: "busy" | "saved" | "failed") => {
      line.textContent = text;
      line.dataset.state = state;
      this.menu.open ||= state === "failed" && line.isConnected;
      this.#showReports();
    };
    report(`Preparing ${file}…`, "busy");
    try {
      const response = await fetchWhenReady(url);
      save(await response.blob(), file);
      report(`Saved ${file}. ${response.headers.get("Cubemark-Warnings") ?? ""}`.trim(), "saved");
    } catch (error) {
      report(`${file} was not saved. ${(error as Error).message}`, "failed");
    }
  }

  #showReports(): void {
    const lines = [...this.#reports.values()];
    const busy = lines.some((line) => line.dataset.state === "busy");
    this.menu.dataset.state = busy ? "busy" : "";
    element("progress", this.menu).hidden = !busy;
    element("[role=status]", this.menu).replaceChildren(...lines);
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
