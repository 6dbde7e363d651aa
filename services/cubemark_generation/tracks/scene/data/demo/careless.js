// Spoils whichever scene came before it, so that the demo has faults to show.
const middling = actors().filter(({ asset }) => assetSize(asset)[2] > PLATE_SIZE / 50);
middling.forEach(({ id, position: [x, y, z] }, i) => {
  if (i % 9 === 4) move(id, [x, y, z + PLATE_SIZE / 20]);
  else if (i % 9 === 7) move(id, middling[i - 2].position);
  else if (i % 9 === 2) remove(id);
  else tint(id, null);
});
