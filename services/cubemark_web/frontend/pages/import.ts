/** The import page: a pasted or dropped answer becomes a build, or a fault to send back to its model. */

import { copy } from "../clipboard.ts";
import { element } from "../dom.ts";
import { type Import, type ImportProblem, sendImport } from "../import/api.ts";
import { SettingForm } from "../import/setting_form.ts";
import { readText } from "../import/text_files.ts";
import { ViewerPanel } from "../panel/mod.ts";
import { counted } from "../wording.ts";

/** A text field takes seconds to lay out more. */
const MOST_EDITABLE_CHARACTERS = 500_000;
/** Only build JSON is this long, and half of it is indentation that need not be sent. */
const MOST_INDENTED_CHARACTERS = 8_000_000;

const setting = new SettingForm(element("#setting"));
const form = element<HTMLFormElement>("#answer");
const field = element<HTMLTextAreaElement>("textarea", form);
const picker = element<HTMLInputElement>("[type=file]", form);
const status = element("[role=status]", form);
const [fault, result] = [element("#fault"), element("#result")];
const maxBytes = Number(form.dataset.maxBytes);
const tooLarge = {
  detail: `An import may be at most ${maxBytes / 1e6} MB. The command "cubemark build" reads larger files.`,
};
let panel: ViewerPanel | undefined;
/** Counts imports, so that only the latest is shown. */
let turn = 0;

async function build(text: string): Promise<void> {
  const chosen = setting.read();
  if (!chosen) return;
  const own = ++turn;
  status.textContent = "Building…";
  if (text.length > MOST_INDENTED_CHARACTERS) text = text.replace(/\n[ \t]+/g, "\n");
  const answer = text.length > maxBytes ? tooLarge : await sendImport({ ...chosen, text: text.toWellFormed() });
  if (own !== turn) return;
  status.textContent = "";
  if ("detail" in answer) showFault(answer);
  else await showBuild(answer);
}

async function buildFile(file: File): Promise<void> {
  if (file.size > maxBytes) return refuseFile(tooLarge);
  const text = await readText(file).catch(() => null);
  if (text === null) return refuseFile({ detail: `${file.name} could not be read. Choose a file, not a folder.` });
  field.value = text.length > MOST_EDITABLE_CHARACTERS ? "" : text;
  await build(text);
}

/** A refused file is the latest import too, so one that is still under way must not replace its message. */
function refuseFile(problem: ImportProblem): void {
  turn++;
  status.textContent = "";
  showFault(problem);
}

function showFault({ detail, line, text_line, excerpt, repair_message, warnings = [] }: ImportProblem): void {
  element("h2", fault).textContent = repair_message ? "This answer gives no build" : "The import did not go through";
  element("#fault-detail").textContent = detail;
  element("#fault-line").hidden = !line;
  element("#fault-line b").textContent = text_line ? `Line ${text_line}` : `Line ${line} of the program`;
  element("#fault-line code").textContent = excerpt ?? "";
  showWarnings("#fault-warnings", warnings);
  element("#repair").hidden = !repair_message;
  element("#repair pre").textContent = repair_message ?? "";
  panel?.clear();
  reveal(fault);
}

function showBuild({ build_id, block_count, grid, warnings, expires_at }: Import): Promise<void> {
  const until = new Date(expires_at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  element("#summary").textContent = `${counted(block_count, "block")} on grid ${grid} · kept until ${until}`;
  element<HTMLAnchorElement>("#permalink").href = `/builds/${build_id}`;
  showWarnings("#warnings", warnings);
  reveal(result);
  panel ??= new ViewerPanel(result);
  return panel.show(build_id, `import ${build_id.slice(0, 8)}`);
}

function showWarnings(selector: string, warnings: string[]): void {
  Object.assign(element(selector), { textContent: warnings.join("\n"), hidden: !warnings.length });
}

function reveal(section: HTMLElement): void {
  for (const other of [fault, result]) other.hidden = other !== section;
  section.focus({ preventScroll: true });
  section.scrollIntoView({ block: "nearest" });
}

form.onsubmit = (event) => {
  event.preventDefault();
  build(field.value);
};
element("#choose").onclick = () => picker.click();
picker.onchange = () => {
  if (picker.files?.length) buildFile(picker.files[0]);
  picker.value = "";
};
element("#repair button").onclick = () => copy(element("#repair pre").textContent!, element("#repair button"));

// A file dropped beside the form would otherwise replace the page.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dropping");
});
addEventListener("dragleave", () => form.classList.remove("dropping"));
addEventListener("drop", (event) => {
  form.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  buildFile(event.dataTransfer.files[0]);
});
