/** The prompt and the setting, and the instructions that follow from them. */

import { copy } from "../clipboard.ts";
import { element } from "../dom.ts";
import { fetchInstructions, type Setting } from "./api.ts";

const TYPING_PAUSE_MS = 250;

export class SettingForm {
  /** Kept with the request that they answer, because a browser may refill the fields without an event. */
  #instructions: { request: string; text: Promise<string | null> } | undefined;
  #pause: number | undefined;

  constructor(private readonly form: HTMLFormElement) {
    // Fetched ahead, because Safari allows a copy only straight after the click.
    const loadSoon = () => {
      clearTimeout(this.#pause);
      this.#pause = Number(setTimeout(() => form.checkValidity() && this.#load(), TYPING_PAUSE_MS));
    };
    form.oninput = loadSoon;
    addEventListener("pageshow", loadSoon);
    form.onsubmit = async (event) => {
      event.preventDefault();
      const text = await this.#load();
      if (text) await copy(text, element("button", form));
    };
  }

  /** Null, after pointing at the field, if a number is out of range. */
  read(): Setting | null {
    return ["grid", "block_limit"].every((name) => this.#field(name).reportValidity()) ? this.#setting : null;
  }

  get #setting(): Setting {
    return {
      grid: this.#field("grid").valueAsNumber,
      palette: this.#field("palette").value,
      block_limit: this.#field("block_limit").valueAsNumber || null,
    };
  }

  #field(name: string): HTMLInputElement {
    return element(`[name=${name}]`, this.form);
  }

  #load(): Promise<string | null> {
    const fields = { ...this.#setting, prompt: this.#field("prompt").value.toWellFormed() };
    const request = JSON.stringify(fields);
    if (this.#instructions?.request === request) return this.#instructions.text;
    const loading = fetchInstructions(fields).then((answer) => {
      const [text, trouble] = "detail" in answer ? [null, answer.detail] : [answer.text, ""];
      if (loading !== this.#instructions?.text) return text;
      if (trouble) this.#instructions = undefined;
      element("#instructions").textContent = text;
      Object.assign(element("[role=alert]", this.form), { textContent: trouble, hidden: !trouble });
      return text;
    });
    this.#instructions = { request, text: loading };
    return loading;
  }
}
