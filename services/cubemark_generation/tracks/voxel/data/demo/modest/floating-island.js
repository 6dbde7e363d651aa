// A cone of rock in the sky, with round trees and a pool that pours over one side.
const C = 128, TOP = 110;

for (let dx = -32; dx <= 32; dx++) {
  for (let dz = -32; dz <= 32; dz++) {
    const r = Math.hypot(dx, dz), x = C + dx, z = C + dz;
    if (r > 32) continue;
    const wet = Math.hypot(dx - 6, dz - 6) < 9 || (Math.abs(dx - 6) < 3 && dz > 6);
    box(x, TOP - 4 - (32 - r) * 1.1 - rng() * 3, z, x, TOP - 4, z, "stone");
    box(x, TOP - 3, z, x, TOP - 1, z, "dirt");
    block(x, TOP, z, wet ? "water" : "grass_block");
  }
}
box(C + 4, TOP - 40, C + 31, C + 8, TOP, C + 32, "water");

for (const [x, z, height] of [[-16, -10, 14], [2, -20, 11], [-14, 14, 10], [21, -6, 9]]) {
  box(C + x, TOP + 1, C + z, C + x + 1, TOP + height, C + z + 1, "oak_log");
  for (let dx = -6; dx <= 6; dx++) {
    for (let dy = -5; dy <= 5; dy++) {
      for (let dz = -6; dz <= 6; dz++) {
        if (Math.hypot(dx, dy * 1.2, dz) < 6.3) block(C + x + dx, TOP + height + 3 + dy, C + z + dz, "oak_leaves");
      }
    }
  }
}
