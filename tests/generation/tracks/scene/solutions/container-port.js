setLight("overcast");
setGround("concrete");
spawn("sea", [0, -45], { scale: [3.5, 1.25, 1] });
row("quay", 6, [-30, -14], [12, 0], () => ({ scale: [1, 2, 1] }));
spawn("cargo_ship", [0, -27], { rotation: 90 });
spawn("tugboat", [36, -32], { rotation: 90, tint: "red" });
row("harbour_crane", 3, [-18, -14, 1.2], [18, 0]);
row("shipping_container", 14, [-26, 2], [3, 0], (i) => ({ tint: ["blue", "green", "red"][i % 3] }))
  .slice(0, 7).forEach((id) => spawn("shipping_container", [bounds(id).centre[0], 2, top(id)]));
spawn("warehouse", [34, 24]);
row("truck", 2, [30, 7], [5, 0]);
row("floodlight", 3, [-30, 12], [22, 0]);
