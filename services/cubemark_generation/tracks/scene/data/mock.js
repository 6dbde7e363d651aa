// ASSETS is put before this. Each is set down beside the last, row after row, while the plate has room.
const edge = PLATE_SIZE / 2, gap = Math.min(1, PLATE_SIZE / 40);
const fitting = ASSETS.filter((asset) => Math.max(...assetSize(asset).slice(0, 2)) < edge);
let x = -edge / 2, y = -edge / 2, rowDepth = 0;
for (const asset of fitting) {
  const [width, depth] = assetSize(asset);
  if (x + width > edge / 2 + gap) [x, y, rowDepth] = [-edge / 2, y + rowDepth + gap, 0];
  if (y + depth > edge) continue;
  spawn(asset, [x + width / 2, y + depth / 2]);
  x += width + gap;
  rowDepth = Math.max(rowDepth, depth);
}
if (!actors().length) spawn(ASSETS[0], [0, 0]);
