// A hollow stepped pyramid with a gold top, sized to the grid.
const C = Math.floor(GRID_SIZE / 2);
const HALF = Math.max(6, Math.ceil(GRID_SIZE * 0.075));

// Small seeds start with small numbers.
for (let i = 0; i < 8; i++) rng();
const stone = ["sand", "stone_bricks", "bricks", "oak_planks"][Math.floor(rng() * 4)];

let y = 0;
for (let r = HALF; r > 0; r--) {
  const top = y + (r % 2 === 0 || rng() < 0.3 ? 1 : 0), type = rng() < 0.2 ? "white_wool" : stone;
  for (const side of [-r, r]) {
    box(C - r, y, C + side, C + r, top, C + side, type);
    box(C + side, y, C - r, C + side, top, C + r, type);
  }
  y = top + 1;
}
line(C, y - 1, C, C, y + 1, C, "gold_block");
