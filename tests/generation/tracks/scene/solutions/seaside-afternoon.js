setGround("sand");
spawn("sea", [0, -22], { scale: [1.75, 0.65, 1] });
row("beach_hut", 6, [-10, 8], [4, 0], (i) => ({ tint: ["pink", "yellow", "blue"][i % 3] }));
for (const x of [-9, -3, 3, 9]) {
  spawn("parasol", [x, 0.5]);
  row("deckchair", 2, [x - 0.6, -1], [1.2, 0]);
}
row("sailing_boat", 2, [-10, -22], [18, 3], () => ({ rotation: 70 }));
row("buoy", 3, [-12, -13], [12, 0]);
row("palm_tree", 4, [-15, 14], [10, 0]);
row("child", 3, [-2, -6], [1.5, 0.4]);
