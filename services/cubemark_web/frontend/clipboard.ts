/** Copying text, also on a site served over plain HTTP, where browsers have no clipboard API. */

const CONFIRMATION_MS = 2000;

/** The button says for a moment how it went. */
export async function copy(text: string, button: HTMLElement): Promise<void> {
  const label = button.dataset.label ??= button.textContent!;
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false) || copySelection(text);
  button.focus();
  button.textContent = copied ? "Copied" : "Could not copy";
  setTimeout(() => button.textContent = label, CONFIRMATION_MS);
}

function copySelection(value: string): boolean {
  const field = Object.assign(document.createElement("textarea"), { value, className: "visually-hidden" });
  document.body.append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  return copied;
}
