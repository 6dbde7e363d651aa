/** The prompt and the setting, and the instructions that follow from them. */

import { copy } from "../clipboard.ts";
import { element } from "../dom.ts";
import { fetchInstructions, type Setting } from "./api.ts";

const TYPING_PAUSE_MS = 250;

export class SettingForm {
  #instructions: Promise<string | null> | undefined;
  #pause: number | undefined;

  constructor(private readonly form: HTMLFormElement) {
    // Fetched ahead, because Safari allows a copy only straight after the click.
    form.oninput = () => {
      this.#instructions = undefined;
      clearTimeout(this.#pause);
      this.#pause = Number(setTimeout(() => form.checkValidity() && this.#load(), TYPING_PAUSE_MS));
    };
    form.onsubmit = async (event) => {
      event.preventDefault();
      const text = await this.#load();
      if (text) await copy(text, element("button", form));
    };
    this.#load();
  }

  /** Null, after pointing at the field, if the grid is out of range. */
  read(): Setting | null {
    return this.#field("grid").reportValidity() ? this.#setting : null;
  }

  get #setting(): Setting {
    return { grid: this.#field("grid").valueAsNumber, palette: this.#field("palette").value };
  }

  #field(name: string): HTMLInputElement {
    return element(`[name=${name}]`, this.form);
  }

  #load(): Promise<string | null> {
    if (this.#instructions) return this.#instructions;
    const prompt = this.#field("prompt").value.toWellFormed();
    const block_limit = this.#field("block_limit").valueAsNumber || null;
    const loading = fetchInstructions({ ...this.#setting, prompt, block_limit }).then((answer) => {
      const [text, trouble] = "detail" in answer ? [null, answer.detail] : [answer.text, ""];
      if (loading !== this.#instructions) return text;
      if (trouble) this.#instructions = undefined;
      element("#instructions").textContent = text;
      Object.assign(element("[role=alert]", this.form), { textContent: trouble, hidden: !trouble });
      return text;
    });
    return this.#instructions = loading;
  }
}
