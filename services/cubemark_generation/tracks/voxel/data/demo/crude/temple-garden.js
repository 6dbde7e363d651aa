// Stacked boxes, and a plank across a blue square.
box(104, 0, 104, 152, 0, 152, "green_wool");
for (let y = 1; y < 28; y += 9) {
  box(118, y, 112, 130, y + 7, 124, "red_wool");
  box(115, y + 8, 109, 133, y + 8, 127, "black_wool");
}
box(124, 0, 135, 146, 0, 147, "blue_wool");
box(133, 1, 133, 136, 1, 149, "oak_planks");
