// A banded lighthouse on a round rock, with a hut and a small boat.
function disc(cx, y, cz, r, type) {
  for (let dz = -Math.floor(r); dz <= r; dz++) {
    const half = Math.floor(Math.sqrt(r * r - dz * dz));
    box(cx - half, y, cz + dz, cx + half, y, cz + dz, type);
  }
}

box(88, 0, 88, 168, 1, 168, "water");
for (let y = 0; y < 7; y++) disc(122, y, 122, 28.5 - y, y === 6 ? "grass_block" : "stone");
for (let y = 7; y < 47; y++) disc(114, y, 118, 7.5 - y / 18, Math.floor((y - 7) / 8) % 2 ? "white_wool" : "red_wool");
box(113, 7, 125, 115, 11, 125, "oak_planks");
disc(114, 47, 118, 7.5, "gray_wool");
for (let y = 48; y < 53; y++) disc(114, y, 118, 3.5, "glowstone");
for (let i = 0; i < 5; i++) disc(114, 53 + i, 118, 5.5 - i, "red_wool");

box(126, 7, 120, 138, 13, 130, "white_wool");
for (let i = 0; i < 7; i++) box(125, 14 + i, 119 + i, 139, 14 + i, 131 - i, "bricks");
box(128, 7, 130, 129, 11, 130, "oak_planks");
box(133, 9, 130, 135, 11, 130, "glass");

for (let y = 0; y < 3; y++) box(146 - y, 2 + y, 157 - y, 156 + y, 2 + y, 158 + y, "oak_planks");
line(150, 5, 158, 150, 19, 158, "oak_log");
for (let y = 0; y < 12; y++) line(151, 7 + y, 158, 159 - y * 0.7, 7 + y, 158, "white_wool");
