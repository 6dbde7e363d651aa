// A block with a post at each corner.
box(102, 0, 102, 154, 0, 154, "blue_wool");
box(113, 1, 113, 143, 16, 143, "stone");
for (const x of [110, 140]) for (const z of [110, 140]) box(x, 1, z, x + 6, 26, z + 6, "stone");
box(125, 1, 143, 131, 9, 143, "brown_wool");
box(125, 1, 144, 131, 1, 154, "oak_planks");
