/** The practice page: a visitor paints the world that the events leave, and has it checked. */

import { copy } from "../clipboard.ts";
import { element } from "../dom.ts";
import { Board } from "../grid/board.ts";
import { BoardPainter } from "../grid/painter.ts";
import { Player } from "../grid/player.ts";
import { differences, type Replay, toneOf, worldAfter } from "../grid/world.ts";
import { WorldView } from "../grid/world_view.ts";
import { bindShortcuts } from "../shortcuts.ts";
import { recall, remember } from "../tab_memory.ts";
import { counted } from "../wording.ts";

const replay: Replay = JSON.parse(element(".player").dataset.replay!);
const { initial, shape, values, steps } = replay;
const truth = worldAfter(replay, steps.length);

/** The address names the world, so each world keeps a painting of its own. */
const memoryKey = `painting ${location.search}`;
const remembered = recall<{ cells: number[]; checked: number[] | null }>(memoryKey);

const start = new Board(element("#start"), shape, values);
const view = new WorldView(element("#easel .world-view"), replay);
const painter = new BoardPainter(view.board, initial, draw);
const player = new Player(element(".player"), replay);
const verdict = element("#verdict");
const introduction = verdict.textContent!;
/** The painting as it was last checked. A cell keeps its tick or cross until it is painted again. */
let checked: number[] | null = null;

function draw(): void {
  const { cells } = painter;
  const judged = [...cells.keys()].filter((cell) => cells[cell] === checked?.[cell]);
  const wrong = new Map(judged.filter((cell) => cells[cell] !== truth[cell]).map((cell) => [cell, null]));
  const right = new Set(judged.filter((cell) => !wrong.has(cell) && truth[cell] !== initial[cell]));
  const named = steps[Number(element<HTMLInputElement>("[name=event]:checked").value)].named;
  start.show({ cells: initial, named });
  view.show({ cells, named, wrong, right, changed: differences(cells, initial) });
  element<HTMLButtonElement>("#undo").disabled = !painter.canUndo;
  if (!checked) say("", introduction);
  else if (judged.length < cells.length) say("", "Check again when you are ready.");
  else giveVerdict(cells);
  remember(memoryKey, { cells, checked });
}

function check(): void {
  checked = painter.cells;
  draw();
}

function startAgain(): void {
  checked = null;
  painter.replace(initial);
}

function giveVerdict(cells: number[]): void {
  const wrong = [...differences(cells, truth).keys()];
  if (!wrong.length) return say("good", `Exactly right: all ${counted(truth.length, "cell")}.`);
  const missed = wrong.filter((cell) => truth[cell] !== initial[cell]).length;
  const changed = differences(initial, truth).size, disturbed = wrong.length - missed;
  say(
    "bad",
    `Wrong in ${counted(wrong.length, "cell")}, marked ×. You have ${changed - missed} of ${changed} changes right.` +
      (disturbed ? ` ${counted(disturbed, "cell")} should be as at the start.` : ""),
  );
}

function say(tone: string, text: string): void {
  verdict.className = `notice ${tone}`;
  if (verdict.textContent !== text) verdict.textContent = text;
}

function showSolution(shown: boolean): void {
  element("#easel").hidden = shown;
  element("#solution").hidden = !shown;
  player.answer = painter.cells;
  player.seek(shown ? 1 : 0);
  element(shown ? "#resume" : "#reveal").focus({ preventScroll: true });
}

for (const brush of document.querySelectorAll<HTMLInputElement>("[name=brush]")) {
  brush.parentElement!.dataset.tone = `${toneOf(Number(brush.value), values)}`;
  brush.addEventListener("change", () => painter.brush = Number(brush.value));
}
element("#history").addEventListener("change", draw);
element("#check").addEventListener("click", check);
element("#undo").addEventListener("click", () => painter.undo());
element("#restart").addEventListener("click", startAgain);
element("#reveal").addEventListener("click", () => showSolution(true));
element("#resume").addEventListener("click", () => showSolution(false));
element("#share").addEventListener("click", () => copy(location.href, element("#share")));
addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !element("#easel").hidden) painter.undo();
});
bindShortcuts(element("main"));
if (remembered?.cells.length === initial.length) ({ cells: painter.cells, checked } = remembered);
draw();
