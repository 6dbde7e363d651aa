const TAKES_TYPING = "textarea, select, input:not([type=range])";

/** Makes each key that a button names in `aria-keyshortcuts` press it, while it is shown and enabled. */
export function bindShortcuts(within: HTMLElement): void {
  const buttons = [...within.querySelectorAll<HTMLButtonElement>("button[aria-keyshortcuts]")];
  addEventListener("keydown", (event) => {
    // A held key must not vote on pair after pair, and a focused viewer keeps the keys that it uses.
    if (event.repeat || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.matches(TAKES_TYPING)) return;
    const button = buttons.find((button) => keysOf(button).includes(event.key.toLowerCase()));
    if (!button || button.hidden || button.disabled) return;
    event.preventDefault();
    button.click();
  });
}

function keysOf(button: HTMLElement): string[] {
  return button.getAttribute("aria-keyshortcuts")!.toLowerCase().split(" ");
}
