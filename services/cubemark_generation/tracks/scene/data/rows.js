// ITEMS is put before this. Each is set down beside the last, row after row, while the plate has room.
const edge = PLATE_SIZE / 2, gap = PLATE_SIZE / 100;
let x = -edge, y = edge, rowDepth = 0;
for (const [asset, tint] of ITEMS) {
  const size = assetSize(asset);
  // A sea or a lake is shrunk, to leave room for the rest.
  const scale = Math.max(0.4, Math.min(1, PLATE_SIZE / 3 / Math.max(size[0], size[1])));
  const [width, depth] = [size[0] * scale, size[1] * scale];
  if (x + width > edge) [x, y, rowDepth] = [-edge, y - rowDepth - gap, 0];
  if (y - depth < -edge) continue;
  spawn(asset, [x + width / 2, y - depth / 2], { tint, scale });
  x += width + gap;
  rowDepth = Math.max(rowDepth, depth);
}
