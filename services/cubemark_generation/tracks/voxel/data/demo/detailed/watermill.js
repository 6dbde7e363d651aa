// A half-timbered mill below a weir, with its wheel in the stream, a stone bridge, a wheat field and an orchard.
// Coordinates are measured from the middle of the grid.
const BANK = 7, WEIR = -32;
const put = (x, y, z, type) => block(128 + Math.round(x), Math.round(y), 128 + Math.round(z), type);
const masonry = () => (rng() < 0.7 ? "stone_bricks" : "cobblestone");
const stream = (z) => 14 + (z > 12 ? 7 * (1 - Math.cos((z - 12) / 14)) : 0);
const ground = (x, z) => BANK + Math.round(9 / (1 + Math.exp((z - WEIR + 3 * Math.sin(x / 9)) / 3)));

function fill(x1, y1, z1, x2, y2, z2, type) {
  for (let x = x1; x <= x2; x++) {
    for (let y = y1; y <= y2; y++) {
      for (let z = z1; z <= z2; z++) {
        put(x, y, z, typeof type === "function" ? type(x, y, z) : type);
      }
    }
  }
}
function ball(x, y, z, r, pick) {
  for (let dx = -10; dx <= 10; dx++) {
    for (let dy = -9; dy <= 9; dy++) {
      for (let dz = -10; dz <= 10; dz++) {
        if (dx * dx + dy * dy * 1.4 + dz * dz < r * r * (0.8 + 0.2 * rng())) put(x + dx, y + dy, z + dz, pick());
      }
    }
  }
}
function tree(x, z, height, pick) {
  const top = ground(x, z) + height;
  fill(x, ground(x, z), z, x + 1, top, z + 1, "oak_log");
  ball(x, top + height * 0.3, z, height * 0.4, pick);
  for (let k = 0; k < 5; k++) {
    ball(
      x + Math.cos(k * 1.26) * height * 0.35,
      top + rng() * 3,
      z + Math.sin(k * 1.26) * height * 0.35,
      height * 0.32,
      pick,
    );
  }
}

// Meadow, lane, field and stream
for (let x = -64; x <= 64; x++) {
  for (let z = -64; z <= 64; z++) {
    if (Math.hypot(x, z) > 64.4) continue;
    const off = Math.abs(x - stream(z)), top = ground(x, z);
    if (off < 8) {
      const surface = z <= WEIR ? BANK + 7 : BANK - 2, falling = z === WEIR + 1;
      fill(x, 0, z, x, surface - 3, z, "stone");
      fill(x, surface - 2, z, x, falling ? BANK + 7 : surface, z, "water");
      if (((z > WEIR + 1 && z < WEIR + 6) || (z > 6 && z < 16 && off < 4)) && rng() < 0.45) {
        put(x, surface + rng(), z, "white_wool");
      }
      continue;
    }
    const lane = Math.abs(z - 36) < 4 || (Math.abs(x + 14) < 3 && z > 10 && z < 36);
    const field = x > 32 && x < 56 && z > -8 && z < 24;
    fill(x, 0, z, x, top - 1, z, "dirt");
    if (off < 10) {
      fill(x, top - 3, z, x, Math.max(top, z <= WEIR ? BANK + 8 : 0), z, masonry);
    } else put(x, top, z, lane ? "sand" : field ? "dirt" : "grass_block");
    if (field && x % 3) {
      fill(x, top + 1, z, x, top + 2 + rng() * 1.5, z, "yellow_wool");
    } else if (!lane && !field && off > 10 && rng() < 0.012) {
      put(x, top + 1, z, ["red_wool", "white_wool", "oak_leaves"][Math.floor(rng() * 3)]);
    }
  }
}

// The mill: a stone storey, a jettied timber one, and a steep tiled roof
const UPPER = BANK + 14, EAVES = UPPER + 13;
fill(-34, BANK - 3, -14, 6, UPPER - 1, 12, masonry);
fill(-35, UPPER, -15, 7, EAVES, 13, (x, y, z) => {
  const u = x === -35 || x === 7 ? z + 15 : x + 35, up = y - UPPER;
  if (u % 7 === 0 || up === 0 || up === 13 || up === 4) return "oak_log";
  return u % 7 > 1 && u % 7 < 6 && up > 5 && up < 10 && Math.floor(u / 7) % 3 !== 2 ? "glowstone" : "white_wool";
});
for (let i = 0; i <= 22; i++) {
  const half = Math.round(17 * (1 - i / 22) ** 1.15), y = EAVES - 1 + i;
  if (i > 1) {
    fill(-35, y, -half, 7, y, half - 2, (_x, _y, z) => {
      if (Math.hypot(z + 1, i - 7) < 3) return "glowstone";
      return (z + 15) % 7 === 0 || i === 12 ? "oak_log" : "white_wool";
    });
  }
  for (const z of [-1 - half, -1 + half]) {
    fill(-37, y, z, 9, y + 1, z, (x) => (x === -37 || x === 9 || i === 22 ? "brown_wool" : "bricks"));
  }
}
for (const x of [-24, -4]) {
  fill(x - 3, EAVES + 3, 3, x + 3, EAVES + 10, 12, "white_wool");
  fill(x - 1, EAVES + 5, 12, x + 1, EAVES + 9, 12, "glowstone");
  for (let u = -5; u <= 5; u++) {
    fill(x + u, EAVES + 12 - Math.abs(u) * 0.7, 1, x + u, EAVES + 13 - Math.abs(u) * 0.7, 13, "brown_wool");
  }
  fill(x - 4, BANK + 5, 13, x + 4, BANK + 10, 13, (px) => (Math.abs(px - x) > 2 ? "green_wool" : "glass"));
  fill(x - 2, BANK + 5, 12, x + 2, BANK + 10, 12, "glowstone");
  fill(x - 3, BANK + 4, 13, x + 3, BANK + 4, 14, () => (rng() < 0.4 ? "red_wool" : "oak_leaves"));
}
fill(
  -17,
  BANK + 1,
  13,
  -11,
  BANK + 11,
  13,
  (x, y) => (Math.abs(x + 14) > 2 || y > BANK + 10 ? "oak_log" : "oak_planks"),
);
fill(-31, EAVES, -7, -27, EAVES + 27, -3, masonry);
for (let i = 0; i < 4; i++) ball(-29 - i * i, EAVES + 31 + i * 6, -5 - i, 2 + i * 0.8, () => "white_wool");

// The wheel
const HUB = BANK + 13;
for (let dy = -17; dy <= 17; dy++) {
  for (let dz = -17; dz <= 17; dz++) {
    const r = Math.hypot(dy, dz), angle = Math.atan2(dy, dz);
    const near = (count) => (r * Math.abs(Math.sin((angle * count) / 2)) * 2) / count < 0.75;
    if (r < 2.4) fill(7, HUB + dy, dz - 1, 19, HUB + dy, dz - 1, "iron_block");
    if (r > 12 && r < 17.4 && near(16)) fill(11, HUB + dy, dz - 1, 17, HUB + dy, dz - 1, "oak_planks");
    if ((r > 12.5 && r < 15) || (r < 13 && near(8))) { for (const x of [11, 17]) put(x, HUB + dy, dz - 1, "oak_log"); }
  }
}

// The bridge
for (let u = -15; u <= 15; u++) {
  const x = Math.round(stream(36)) + u, deck = BANK + Math.round(6 * (1 - (u / 15) ** 2));
  const arch = BANK - 3 + Math.round(Math.sqrt(Math.max(0, 64 - u * u)) * 0.9);
  fill(x, arch, 32, x, deck, 40, "cobblestone");
  for (const z of [31, 41]) fill(x, arch, z, x, deck + 2, z, "stone_bricks");
}

// A fence with a lamp at the gate, and trees
for (let x = -46; x <= 2; x++) {
  if (Math.abs(x + 14) < 4) continue;
  fill(x, BANK + (x % 3 ? 3 : 1), 29, x, BANK + (x % 3 ? 3 : 4), 29, "oak_planks");
}
fill(-10, BANK, 29, -10, BANK + 9, 29, "oak_log");
fill(-10, BANK + 10, 29, -10, BANK + 11, 29, "glowstone");
const green = () => "oak_leaves", apples = () => (rng() < 0.06 ? "red_wool" : "oak_leaves");
tree(-50, -14, 21, green);
tree(-10, -48, 24, green);
tree(38, -38, 20, () => (rng() < 0.8 ? "orange_wool" : "yellow_wool"));
for (const [x, z] of [[-48, 18], [-30, 48], [52, -20]]) tree(x, z, 12, apples);
