setLight("night");
row("road", 6, [-30, 0], [12, 0]);
row("townhouse", 6, [-15, 10], [6, 0], (i) => ({ tint: i % 3 ? null : "white" }));
row("shop", 2, [-13, -10], [9, 0], () => ({ rotation: 180 }));
spawn("inn", [9, -11], { rotation: 180 });
spawn("bus", [-14, 1.5, 0.05], { rotation: 90, tint: "red" });
row("car", 3, [-2, -1.5, 0.05], [7, 0], (i) => ({ rotation: 270, tint: ["yellow", "blue", "white"][i] }));
for (const y of [-3.6, 3.6]) row("street_lamp", 4, [-18, y], [12, 0]);
row("bicycle", 2, [-14, -5], [2.2, 0], () => ({ rotation: 90 }));
