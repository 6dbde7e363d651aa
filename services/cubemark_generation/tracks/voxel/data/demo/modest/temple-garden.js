// A three-storey pagoda on a lawn, with an oval pond, a humped bridge and two trees.
function tree(x, z) {
  box(x, 2, z, x + 1, 12, z + 1, "oak_log");
  for (let dx = -6; dx <= 6; dx++) {
    for (let dy = -5; dy <= 5; dy++) {
      for (let dz = -6; dz <= 6; dz++) {
        if (Math.hypot(dx, dy * 1.2, dz) < 6.3) block(x + dx, 15 + dy, z + dz, "oak_leaves");
      }
    }
  }
}

box(92, 0, 90, 164, 1, 166, "grass_block");
for (let dx = -24; dx <= 24; dx++) {
  for (let dz = -9; dz <= 9; dz++) {
    if (Math.hypot(dx / 24.5, dz / 9.5) < 1) block(128 + dx, 1, 148 + dz, "water");
  }
}

box(114, 2, 100, 142, 3, 128, "stone_bricks");
for (let storey = 0; storey < 3; storey++) {
  const r = 10 - storey * 2, y = 4 + storey * 12;
  box(128 - r, y, 114 - r, 128 + r, y + 8, 114 + r, "red_wool");
  box(126, y + 1, 114 - r, 130, y + 5, 114 + r, "white_wool");
  box(128 - r, y + 1, 112, 128 + r, y + 5, 116, "white_wool");
  for (let i = 0; i < 4; i++) {
    const eaves = r + 5 - i * 2;
    box(128 - eaves, y + 8 + i, 114 - eaves, 128 + eaves, y + 8 + i, 114 + eaves, "gray_wool");
  }
}
line(128, 40, 114, 128, 48, 114, "gold_block");

for (let u = -12; u <= 12; u++) {
  const y = 2 + Math.round(4 * (1 - (u / 12) ** 2));
  box(125, y, 148 + u, 131, y, 148 + u, "oak_planks");
  for (const x of [125, 131]) block(x, y + 1, 148 + u, "red_wool");
}
tree(101, 122);
tree(155, 104);
