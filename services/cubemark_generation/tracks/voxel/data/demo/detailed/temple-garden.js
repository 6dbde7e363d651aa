// A five-storey pagoda above a carp pond, with an arched bridge, a gate, lanterns and autumn maples.
// Coordinates are measured from the middle of the grid.
const LAWN = 4, PX = -12, PZ = -26;
const put = (x, y, z, type) => block(128 + Math.round(x), Math.round(y), 128 + Math.round(z), type);
const shore = (x, z) => Math.hypot((x - 4) / 46, (z - 23 - 5 * Math.sin(x / 13)) / (14 + 3 * Math.sin(x / 9)));

function fill(x1, y1, z1, x2, y2, z2, type) {
  for (let x = x1; x <= x2; x++) for (let y = y1; y <= y2; y++) for (let z = z1; z <= z2; z++) put(x, y, z, type);
}
function square(half, draw) {
  for (let dx = -half; dx <= half; dx++) {
    for (let dz = -half; dz <= half; dz++) {
      draw(PX + dx, PZ + dz, Math.max(Math.abs(dx), Math.abs(dz)), Math.min(Math.abs(dx), Math.abs(dz)));
    }
  }
}
function clump(x, y, z, r, type) {
  for (let dx = -11; dx <= 11; dx++) {
    for (let dy = -2; dy <= 6; dy++) {
      for (let dz = -11; dz <= 11; dz++) {
        if (dx * dx + dy * dy * 3 + dz * dz < r * r * (0.75 + 0.25 * rng())) put(x + dx, y + dy, z + dz, type);
      }
    }
  }
}
function maple(x, z, height, leaves) {
  fill(x - 1, LAWN, z - 1, x + 1, LAWN + height / 2, z + 1, "oak_log");
  for (let k = 0; k < 6; k++) {
    const reach = k ? height * 0.4 : 0, rise = k ? height * (0.15 + rng() * 0.25) : height * 0.6;
    const dx = Math.cos(k * 1.26 + x) * reach, dz = Math.sin(k * 1.26 + x) * reach;
    for (let t = 0; t <= 1; t += 0.05) put(x + dx * t, LAWN + height / 2 + rise * t, z + dz * t, "oak_log");
    clump(x + dx, LAWN + height / 2 + rise, z + dz, height * 0.28, leaves);
  }
}
function lantern(x, z) {
  [1, 0, 0, 1, 1, 1, 2, 1, 0].forEach((r, i) => {
    fill(x - r, LAWN + 1 + i, z - r, x + r, LAWN + 1 + i, z + r, i === 4 || i === 5 ? "glowstone" : "stone");
  });
}

// Lawn, path and pond
for (let x = -70; x <= 70; x++) {
  for (let z = -70; z <= 70; z++) {
    if (Math.hypot(x, z) > 70.4) continue;
    const edge = shore(x, z), path = Math.abs(x - PX) < 5 && z > PZ;
    fill(x, 0, z, x, LAWN - 1, z, "dirt");
    if (edge < 1) {
      put(x, 1, z, "sand");
      fill(x, 2, z, x, LAWN - 1, z, "water");
      if (edge > 0.6 && rng() < 0.012) fill(x, LAWN - 1, z, x + 1, LAWN - 1, z + 1, "green_wool");
      else if (edge < 0.7 && rng() < 0.012) fill(x - 2, LAWN - 1, z, x, LAWN - 1, z, "orange_wool");
    } else if (edge < 1.12) fill(x, LAWN - 1, z, x, LAWN + (!path && rng() < 0.3 ? 1 : 0), z, "cobblestone");
    else put(x, LAWN, z, path ? "sand" : "grass_block");
  }
}

// The pagoda. `out` is a cell's distance from the centre, and `along` its distance from the middle of its wall.
for (let i = 1; i <= 4; i++) square(23 - i, (x, z) => put(x, LAWN + i, z, "stone_bricks"));
let floor = LAWN + 5;
for (let storey = 0; storey < 5; storey++) {
  const wall = 14 - storey * 2, eaves = wall + 9, post = Math.round(wall / 3);
  square(wall, (x, z, _out, along) => {
    for (let y = 0; y < 16; y++) {
      const timber = along >= wall - 1 || along === post || y < 3 || y > 9;
      put(x, floor + y, z, timber ? "red_wool" : along < post ? "glowstone" : "white_wool");
    }
  });
  square(eaves, (x, z, out, along) => {
    const inward = eaves - out, curl = 4 * (along / eaves) ** 4;
    if (storey < 4 && out < wall - 2) return;
    const y = Math.round(floor + 13 + inward * (0.25 + inward * 0.025) + curl);
    put(x, y - 1, z, inward ? "red_wool" : "black_wool");
    put(x, y, z, out === along ? "gold_block" : "gray_wool");
    if (along === eaves) {
      fill(x, y - 3, z, x, y - 2, z, "black_wool");
      fill(x, y - 5, z, x, y - 4, z, "glowstone");
    }
  });
  floor += 19;
}
for (let y = 0; y < 20; y++) {
  square(y > 15 || y % 2 ? 0 : y < 9 ? 2 : 1, (x, z) => put(x, floor + 3 + y, z, "gold_block"));
}

// Bridge
for (let u = -19; u <= 19; u++) {
  const y = LAWN + Math.round(8 * (1 - (u / 19) ** 2)), z = 19 + u;
  fill(PX - 4, y - 1, z, PX + 4, y, z, "oak_planks");
  for (const x of [PX - 5, PX + 5]) {
    fill(x, y - 1, z, x, y + (u % 6 ? 0 : 5), z, "red_wool");
    put(x, y + (u % 6 ? 4 : 6), z, u % 6 ? "red_wool" : "gold_block");
  }
}

// Gate
for (const x of [PX - 8, PX + 7]) {
  fill(x, LAWN + 1, 56, x + 1, LAWN + 19, 57, "red_wool");
  fill(x, LAWN + 1, 56, x + 1, LAWN + 2, 57, "black_wool");
}
fill(PX - 11, LAWN + 14, 56, PX + 11, LAWN + 15, 57, "red_wool");
for (let u = -13; u <= 13; u++) {
  const y = LAWN + 19 + Math.round(2 * (u / 13) ** 4);
  fill(PX + u, y, 56, PX + u, y, 57, "red_wool");
  fill(PX + u, y + 1, 55, PX + u, y + 1, 58, "black_wool");
}

for (const [x, z] of [[PX - 9, 45], [PX + 9, 45], [PX + 12, 1], [PX - 12, 1], [40, 44]]) lantern(x, z);
maple(42, -10, 30, "red_wool");
maple(28, -46, 26, "oak_leaves");
maple(-52, -2, 27, "orange_wool");
maple(-46, -40, 20, "oak_leaves");
maple(-40, 44, 18, "yellow_wool");
for (const [x, z] of [[18, 52], [26, 56], [58, 12], [54, 34], [20, 2], [-56, 26], [52, -34], [4, -60]]) {
  clump(x, LAWN + 2, z, 4 + rng() * 2, "oak_leaves");
  for (let k = 0; k < 7; k++) put(x + rng() * 6 - 3, LAWN + 4, z + rng() * 6 - 3, x % 4 ? "white_wool" : "purple_wool");
}
