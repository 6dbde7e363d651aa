setGround("snow");
setLight("overcast");
enclose("stone_wall", [0, 0], 9, 10);
spawn("church", [0, 8]);
row("cobbled_path", 3, [0, -4], [0, -6], () => ({ rotation: 90 }));
row("street_lamp", 2, [-2, -10], [4, 0]);
for (const y of [-12, -8, -4]) {
  row("gravestone", 5, [6, y], [2, 0], (i) => ({ tint: y === -12 && !i ? "black" : null }));
}
spawn("flowers", [6, -12.8]);
spawn("bench", [-6, -8]);
spawn("woman", [-6, -9.2]);
row("dead_tree", 2, [-12, -10], [0, 18]);
