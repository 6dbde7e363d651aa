const TAKES_TYPING = "textarea, select, input:not([type=range], [type=radio], [type=checkbox])";
const TAKES_ARROWS = "input[type=radio]";

/** Makes each key that a button names in `aria-keyshortcuts` press it, while it is shown and enabled. */
export function bindShortcuts(within: HTMLElement): void {
  const buttons = [...within.querySelectorAll<HTMLButtonElement>("button[aria-keyshortcuts]")];
  addEventListener("keydown", (event) => {
    // A held key must not vote on pair after pair, and a focused viewer keeps the keys that it uses.
    if (event.repeat || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isForFocusedField(event)) return;
    const button = buttons.find((button) => keysOf(button).includes(event.key.toLowerCase()) && isUsable(button));
    if (!button) return;
    event.preventDefault();
    button.click();
  });
}

function isForFocusedField({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  return target.matches(TAKES_TYPING) || (key.startsWith("Arrow") && target.matches(TAKES_ARROWS));
}

function isUsable(button: HTMLButtonElement): boolean {
  return !button.disabled && !button.closest("[hidden]");
}

function keysOf(button: HTMLElement): string[] {
  return button.getAttribute("aria-keyshortcuts")!.toLowerCase().split(" ");
}
