// A timber mill with a spoked wheel, beside a straight stream.
box(94, 0, 98, 160, 2, 158, "grass_block");
box(137, 1, 98, 148, 2, 158, "water");
box(114, 2, 139, 118, 2, 158, "sand");

box(106, 3, 116, 135, 8, 138, "cobblestone");
box(106, 9, 116, 135, 21, 138, "oak_planks");
for (const x of [106, 135]) for (const z of [116, 138]) line(x, 3, z, x, 21, z, "oak_log");
for (let i = 0; i <= 12; i++) box(105, 22 + i, 115 + i, 136, 22 + i, 139 - i, "bricks");
box(110, 26, 122, 112, 38, 124, "stone");
box(114, 3, 138, 118, 11, 138, "brown_wool");
for (const x of [109, 121, 129]) box(x, 14, 138, x + 3, 17, 138, "glass");

for (let step = 0; step < 96; step++) {
  const angle = (step * Math.PI) / 48;
  const y = Math.round(12 + 10 * Math.sin(angle)), z = Math.round(127 + 10 * Math.cos(angle));
  line(139, y, z, 142, y, z, "oak_log");
  if (step % 12 === 0) line(141, 12, 127, 141, y, z, "oak_log");
}
line(135, 12, 127, 143, 12, 127, "iron_block");

for (const [x, z] of [[100, 150], [154, 106]]) {
  line(x, 3, z, x, 11, z, "oak_log");
  [3, 4, 4, 4, 3, 2].forEach((r, i) => box(x - r, 10 + i, z - r, x + r, 10 + i, z + r, "oak_leaves"));
}
