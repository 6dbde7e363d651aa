row("wind_turbine", 4, [-45, 35], [30, 0]);
row("sheep", 10, [-45, 26], [10, 0], (i) => ({ rotation: 47 * i % 360 }));
enclose("security_fence", [-20, -15], 10, 7);
for (const y of [-20, -15, -10]) row("solar_panel", 4, [-30, y], [5, 0]);
spawn("generator", [-9, -15], { tint: "red" });
row("pylon", 3, [20, -10], [22, -14]);
spawn("site_cabin", [-20, -34]);
spawn("van", [-14.5, -34], { tint: "blue" });
