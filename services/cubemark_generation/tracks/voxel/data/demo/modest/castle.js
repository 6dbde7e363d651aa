// Four battlemented walls with round towers and a keep, inside a square moat.
const C = 128;
const slab = (r, y1, y2, type) => box(C - r, y1, C - r, C + r, y2, C + r, type);

function disc(cx, y, cz, r, type) {
  for (let dx = -7; dx <= 7; dx++) {
    for (let dz = -7; dz <= 7; dz++) {
      if (Math.hypot(dx, dz) <= r) block(cx + dx, y, cz + dz, type);
    }
  }
}
function battlements(r, y) {
  for (let u = -r; u < r; u += 4) {
    for (const side of [-r, r]) {
      box(C + u, y, C + side, C + u + 1, y + 1, C + side, "stone_bricks");
      box(C + side, y, C + u, C + side, y + 1, C + u + 1, "stone_bricks");
    }
  }
}

slab(44, 0, 1, "grass_block");
slab(38, 1, 1, "water");
slab(30, 1, 1, "grass_block");
for (const side of [-22, 22]) {
  box(C - 22, 2, C + side - 1, C + 22, 15, C + side + 1, "stone_bricks");
  box(C + side - 1, 2, C - 22, C + side + 1, 15, C + 22, "stone_bricks");
  for (const other of [-22, 22]) {
    for (let y = 2; y < 24; y++) disc(C + side, y, C + other, 5.4, "cobblestone");
    for (let i = 0; i < 10; i++) disc(C + side, 24 + i, C + other, 6.5 - i * 0.65, "red_wool");
  }
}
battlements(23, 16);

slab(9, 2, 30, "stone");
battlements(9, 31);
for (const u of [-5, 4]) box(C + u, 22, C - 9, C + u + 1, 25, C + 9, "black_wool");
line(C, 31, C, C, 43, C, "oak_log");
box(C + 1, 39, C, C + 7, 43, C, "blue_wool");

box(C - 3, 2, C + 23, C + 3, 10, C + 23, "black_wool");
box(C - 3, 2, C + 24, C + 3, 2, C + 40, "oak_planks");
for (const u of [-3, 3]) line(C + u, 12, C + 24, C + u, 3, C + 38, "iron_block");
