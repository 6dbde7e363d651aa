// A lighthouse on a sea cliff, with a keeper's house, steps down to a jetty, and a sloop under sail.
// Coordinates are measured from the middle of the grid.
const SEA = 5, CLIFF = 24, TX = -14, TZ = -14;
const put = (x, y, z, type) => block(128 + Math.round(x), Math.round(y), 128 + Math.round(z), type);
const wobble = (x, z) => Math.sin(x * 0.21 + 2 * Math.sin(z * 0.13)) * Math.cos(z * 0.19 + 2 * Math.sin(x * 0.11));

function fill(x1, y1, z1, x2, y2, z2, type) {
  for (let x = x1; x <= x2; x++) for (let y = y1; y <= y2; y++) for (let z = z1; z <= z2; z++) put(x, y, z, type);
}
function ring(y, outer, inner, pick) {
  for (let dx = -15; dx <= 15; dx++) {
    for (let dz = -15; dz <= 15; dz++) {
      const d = Math.hypot(dx, dz), type = d <= outer && d >= inner && pick(dx, dz);
      if (type) put(TX + dx, y, TZ + dz, type);
    }
  }
}
function mound(x, z, radius, height) {
  const edge = 1 - Math.hypot(x, z) / radius + 0.09 * wobble(x, z) + 0.04 * wobble(x * 2.7, z * 2.7);
  return Math.min(height, SEA + edge * height * 2.6);
}
const ground = (x, z) =>
  Math.floor(Math.max(
    1,
    mound(x - TX, z - TZ, 38, CLIFF),
    mound(x - 14, z - 4, 36, CLIFF - 7),
    mound(x + 46, z - 26, 9, 17),
    mound(x + 34, z - 42, 6, 10),
    mound(x - 36, z + 42, 8, 14),
  ));

// Sea, surf and cliffs
for (let x = -72; x <= 72; x++) {
  for (let z = -72; z <= 72; z++) {
    if (Math.hypot(x, z) > 72.4) continue;
    const top = ground(x, z), level = top === CLIFF || (top === CLIFF - 7 && ground(x + 2, z + 2) === top);
    for (let y = 0; y <= top; y++) {
      const stratum = Math.floor((y + 3 * wobble(x, z) + 3) / 3) % 3;
      put(
        x,
        y,
        z,
        y < 2 ? "blue_wool" : y < SEA ? "sand" : level && y === top ? "grass_block" : stratum ? "stone" : "cobblestone",
      );
    }
    if (level && rng() < 0.04) {
      put(x, top + 1, z, ["oak_leaves", "oak_leaves", "yellow_wool", "purple_wool"][Math.floor(rng() * 4)]);
    }
    if (top >= SEA) {
      continue;
    }
    fill(x, top + 1, z, x, SEA, z, "water");
    const crest = Math.sin(Math.hypot(x, z) * 0.55 + wobble(x, z) * 1.5) > 0.97 && wobble(z * 0.8, x * 0.8) > 0.35;
    if (crest || (top > 2 && rng() < 0.75)) {
      put(x, SEA, z, "white_wool");
    }
  }
}

// The tower, its gallery and its lamp
const GALLERY = CLIFF + 58;
for (let y = CLIFF; y < GALLERY; y++) {
  const up = y - CLIFF, r = 10.5 - up * 0.07 + Math.max(0, up - 53) * 0.8;
  ring(y, up < 7 ? 11.6 : r, 0, (dx, dz) => {
    if (dz > 0 && Math.abs(dx) < 3 && up < 9 - Math.abs(dx)) return dz < 10 && "brown_wool";
    if (up > 14 && up < 52 && up % 14 < 4 && Math.min(Math.abs(dx), Math.abs(dz)) < 1) return "glowstone";
    if (up < 7 || up > 53) return "stone_bricks";
    return Math.sin(up * 0.26 + Math.atan2(dz, dx)) > 0 ? "red_wool" : "white_wool";
  });
}
ring(GALLERY, 11.4, 0, () => "black_wool");
for (let y = 1; y <= 3; y++) {
  ring(GALLERY + y, 11.4, 10.4, (dx, dz) => (y === 3 || (dx + dz) % 3 === 0) && "iron_block");
}
for (let y = 1; y <= 13; y++) {
  ring(
    GALLERY + y,
    6.6,
    5.5,
    (dx, dz) => (y < 3 ? "red_wool" : Math.abs(dx) === Math.abs(dz) ? "black_wool" : "glass"),
  );
  ring(GALLERY + y, Math.max(1, 4.6 - (y - 8) ** 2 / 7), 0, () => "glowstone");
}
[8.4, 7.4, 6.6, 5.6, 4.2, 2.4, 1, 1].forEach((r, i) => ring(GALLERY + 14 + i, r, 0, () => "red_wool"));
[1.5, 1.5, 0, 0, 0].forEach((r, i) => ring(GALLERY + 22 + i, r, 0, () => "gold_block"));

// The keeper's house
const FLOOR = CLIFF - 6;
fill(11, FLOOR - 3, -6, 29, FLOOR, 8, "stone_bricks");
fill(11, FLOOR + 1, -6, 29, FLOOR + 9, 8, "white_wool");
for (let i = 0; i <= 9; i++) {
  if (i > 1) fill(11, FLOOR + 8 + i, -8 + i, 29, FLOOR + 8 + i, 10 - i, "white_wool");
  for (const z of [-8 + i, 10 - i]) fill(9, FLOOR + 8 + i, z, 31, FLOOR + 9 + i, z, "bricks");
}
for (const x of [14, 25]) {
  for (const z of [-6, 8]) {
    fill(x - 1, FLOOR + 3, z, x + 2, FLOOR + 6, z, "blue_wool");
    fill(x, FLOOR + 3, z, x + 1, FLOOR + 6, z, "glowstone");
  }
}
for (const y of [3, 10]) fill(29, FLOOR + y, 0, 29, FLOOR + y + 2, 2, "glowstone");
fill(19, FLOOR, 8, 21, FLOOR + 6, 8, "blue_wool");
fill(13, FLOOR + 14, -1, 15, FLOOR + 22, 1, "cobblestone");

// Steps and jetty
for (let z = 9; z <= 58; z++) {
  const y = Math.max(SEA + 2, Math.min(FLOOR - 1, FLOOR + 29 - z));
  fill(18, z < 41 ? SEA : y, z, 22, y, z, z < 41 ? "stone_bricks" : "oak_planks");
  if (z > 41 && z % 7 === 2) {
    for (const x of [17, 23]) {
      fill(x, 2, z, x, y + (z === 58 ? 6 : 2), z, "oak_log");
      if (z === 58) fill(x, y + 7, z, x, y + 8, z, "glowstone");
    }
  }
}

// The sloop
const BX = 59, BZ = 2;
for (let u = -12; u <= 15; u++) {
  for (let y = 0; y <= 4; y++) {
    const half = Math.round((3 + y * 0.6) * (1 - (u / (12.5 + y * 0.7)) ** 2));
    fill(
      BX - half,
      SEA + y,
      BZ - u,
      BX + half,
      SEA + y,
      BZ - u,
      ["red_wool", "white_wool", "white_wool", "blue_wool", "oak_planks"][y],
    );
  }
}
fill(BX, SEA + 4, BZ - 3, BX, SEA + 38, BZ - 3, "oak_log");
fill(BX, SEA + 8, BZ - 3, BX, SEA + 8, BZ + 13, "oak_log");
fill(BX, SEA + 37, BZ - 2, BX, SEA + 38, BZ + 2, "red_wool");
for (let y = 0; y < 27; y++) {
  const width = 15 * (1 - y / 27), belly = (u) => 2 * Math.sin((u / 15) * Math.PI);
  for (let u = 0; u <= width; u++) put(BX + belly(u), SEA + 9 + y, BZ - 2 + u, "white_wool");
  for (let u = 0; u <= width * 0.7; u++) put(BX + belly(u), SEA + 7 + y, BZ - 5 - u, "orange_wool");
}

// Gulls
for (const [x, y, z] of [[14, 74, -24], [26, 66, -12], [-42, 62, 12]]) {
  for (let u = -4; u <= 4; u++) {
    put(x + u, y + [0, 1, 2, 2, 1][Math.abs(u)], z, Math.abs(u) === 4 ? "gray_wool" : "white_wool");
  }
}
