// A tank engine with a round boiler, a cab and six wheels, on a short track.
const Z = 128;

box(92, 0, Z - 11, 164, 0, Z + 11, "cobblestone");
for (let x = 93; x < 164; x += 4) box(x, 1, Z - 9, x + 1, 1, Z + 9, "oak_planks");
box(102, 9, Z - 5, 154, 12, Z + 5, "gray_wool");

for (let dy = -6; dy <= 6; dy++) {
  for (let dz = -6; dz <= 6; dz++) {
    if (Math.hypot(dy, dz) > 6.4) continue;
    box(118, 18 + dy, Z + dz, 151, 18 + dy, Z + dz, "black_wool");
    for (const x of [127, 139]) block(x, 18 + dy, Z + dz, "gold_block");
  }
}
box(144, 24, Z - 1, 147, 32, Z + 1, "black_wool");
box(143, 33, Z - 2, 148, 34, Z + 2, "gray_wool");
box(131, 24, Z - 1, 134, 27, Z + 1, "gold_block");
box(152, 17, Z - 1, 152, 19, Z + 1, "glowstone");
for (let i = 0; i < 5; i++) box(154, 4 + i, Z - 6, 159 - i, 4 + i, Z + 6, "red_wool");

box(102, 13, Z - 7, 117, 29, Z + 7, "red_wool");
box(106, 21, Z - 7, 113, 26, Z + 7, "glass");
box(100, 30, Z - 8, 119, 31, Z + 8, "black_wool");

for (const z of [Z - 6, Z + 6]) {
  line(92, 2, z, 164, 2, z, "iron_block");
  for (const x of [112, 127, 142]) {
    for (let dx = -5; dx <= 5; dx++) {
      for (let dy = -5; dy <= 5; dy++) {
        const r = Math.hypot(dx, dy);
        if (r < 5.4) block(x + dx, 8 + dy, z, r > 4.2 ? "black_wool" : "red_wool");
      }
    }
  }
}
for (const z of [Z - 7, Z + 7]) line(112, 7, z, 142, 7, z, "iron_block");
