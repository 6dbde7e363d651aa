import { element } from "../dom.ts";
import { Board } from "../grid/board.ts";
import { pictureAfter, type Replay } from "../grid/world.ts";

for (const example of document.querySelectorAll<HTMLElement>("[data-replay]")) {
  const replay: Replay = JSON.parse(example.dataset.replay!);
  const board = (name: string) => new Board(element(`[data-board=${name}]`, example), replay.shape, replay.values);
  board("before").show({ cells: replay.initial, named: replay.steps[0].named });
  board("after").show({ ...pictureAfter(replay, 1), named: [] });
}
