// deno-lint-ignore-file no-unused-vars -- this is put before each solution, which uses it.
const top = (id) => bounds(id).max[2];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const row = (asset, count, [x, y, z = 0], [dx, dy], options = () => ({})) =>
  times(count, (i) => spawn(asset, [x + i * dx, y + i * dy, z], options(i)));
const ring = (asset, count, [x, y], radius, options = () => ({})) =>
  times(count, (i) => {
    const turn = 2 * Math.PI * i / count;
    const id = spawn(asset, [x + radius * Math.cos(turn), y + radius * Math.sin(turn)], options(i));
    face(id, [x, y]);
    return id;
  });
const enclose = (asset, [x, y], across, along) => {
  const [length] = assetSize(asset), [w, d] = [across * length / 2, along * length / 2];
  for (const side of [-1, 1]) {
    row(asset, across, [x - w + length / 2, y + side * d], [length, 0]);
    row(asset, along, [x + side * w, y - d + length / 2], [0, length], () => ({ rotation: 90 }));
  }
};
const room = (floor, sections, north = () => "wall") => {
  const half = 2 * sections;
  spawn(floor, [0, 0], { scale: [sections, sections, 1] });
  times(sections, (i) => spawn(north(i), [4 * i + 2 - half, half + 0.1]));
  row("wall", sections, [-half - 0.1, 2 - half], [0, 4], () => ({ rotation: 90 }));
};
