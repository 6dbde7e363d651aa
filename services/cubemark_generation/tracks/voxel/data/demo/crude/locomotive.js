// Three boxes on square wheels.
for (const z of [122, 134]) {
  line(100, 0, z, 156, 0, z, "iron_block");
  for (const x of [110, 125, 140]) box(x, 1, z, x + 5, 6, z, "gray_wool");
}
box(120, 5, 123, 148, 16, 133, "black_wool");
box(108, 5, 123, 119, 23, 133, "red_wool");
box(141, 17, 127, 143, 27, 129, "black_wool");
