-- The report's style sheet, and the script that reads values off a chart under the pointer.
local assets = {}

assets.style = [[
:root { color-scheme: light dark; --page: #f5f5f2; --card: #fff; --ink: #1c1e21; --soft: #646a73;
  --rule: #e4e5e7; --bad: #c0392b; --label: 168px;
  --c1: #2b6fd6; --c2: #e07b1a; --c3: #1b9a77; --c4: #b04bb8;
  --c5: #cf4055; --c6: #2a9fc0; --c7: #8c7a1e; --c8: #6a5fd0; }
@media (prefers-color-scheme: dark) {
  :root { --page: #131519; --card: #1d2026; --ink: #e8eaed; --soft: #9aa1ab; --rule: #30343c;
    --bad: #ff8577; --c1: #5f9bf5; --c2: #f29d4b; --c3: #42c49f; --c4: #d47fdb;
    --c5: #f07587; --c6: #5cc4e0; --c7: #c9b54a; --c8: #9b92f0; }
}
@media (max-width: 640px) { :root { --label: 96px; } }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font-variant-numeric: tabular-nums;
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1040px; margin: 0 auto; padding: 32px 16px 48px; }
h1 { font-size: 28px; margin: 0; }
h2 { font-size: 17px; margin: 0; }
h3 { font-size: 14px; margin: 14px 0 4px; color: var(--c, inherit); }
.lead { font-size: 18px; margin: 6px 0 2px; }
.divider { font-size: 20px; margin-top: 36px; }
.note { color: var(--soft); margin: 2px 0 10px; }
section { background: var(--card); border: 1px solid var(--rule); border-radius: 10px;
  padding: 18px 22px; margin-top: 16px; }
pre { color: var(--bad); white-space: pre-wrap; }
.columns { display: grid; gap: 0 36px;
  grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); }
.scroll { overflow-x: auto; margin-top: 10px; }
table { border-collapse: collapse; width: 100%; white-space: nowrap; }
th, td { text-align: left; padding: 5px 16px 5px 0; border-bottom: 1px solid var(--rule); }
td:last-child, th:last-child { padding-right: 0; }
tr:last-child td { border: 0; }
th { color: var(--soft); font-weight: 500; }
.right { text-align: right; }
.row { display: grid; grid-template-columns: var(--label) 1fr; align-items: center; gap: 10px; }
.row.valued { grid-template-columns: minmax(0, 128px) 1fr 104px; }
.label { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.track { position: relative; height: 20px; }
.lane .track, .plot { background: linear-gradient(to right, var(--rule) 1px, transparent 1px)
  0 0 / var(--step) 100%; }
.valued .track { background: linear-gradient(var(--page), var(--page)) center / 100% 12px
  no-repeat; }
.lane:hover { background: var(--page); }
.bar { position: absolute; top: 4px; height: 12px; min-width: 3px; border-radius: 2px;
  background: var(--c); }
.bar.pale { opacity: .4; }
.bar.cut { background: repeating-linear-gradient(135deg, var(--c) 0 2px, transparent 2px 5px); }
.whisker { position: absolute; top: 5px; height: 10px; border: solid var(--ink);
  border-width: 0 2px; background: linear-gradient(var(--ink), var(--ink)) center / 100% 2px
  no-repeat; }
.plot { position: relative; height: 150px; border-bottom: 1px solid var(--soft); }
.plot svg { position: absolute; width: 100%; height: 100%; overflow: visible; }
.plot path { fill: none; stroke: var(--c); stroke-width: 2; vector-effect: non-scaling-stroke; }
.level { position: absolute; width: 100%; border-top: 1px solid var(--rule); }
.level span { position: absolute; right: 100%; padding-right: 6px; top: -9px; }
.level span, .axis span { color: var(--soft); font-size: 12px; white-space: nowrap; }
.axis { position: relative; height: 24px; }
.axis span { position: absolute; top: 3px; transform: translateX(-50%); }
.chart { align-items: start; margin-top: 18px; }
.legend { padding-right: 36px; min-width: 0; }
.legend h3 { margin-top: 0; }
.key { display: flex; gap: 6px; align-items: center; white-space: nowrap; }
.key::before { content: ""; flex: none; width: 10px; height: 3px; background: var(--c); }
.key output { margin-left: auto; color: var(--soft); }
.cursor { position: absolute; height: 100%; border-left: 1px dashed var(--soft); display: none;
  padding-left: 4px; font-size: 12px; white-space: nowrap; pointer-events: none; }
.histogram { position: relative; height: 96px; border-bottom: 1px solid var(--soft); }
.column { position: absolute; bottom: 0; min-height: 1px; background: var(--c);
  border-right: 1px solid var(--card); }
.peak { position: absolute; top: -18px; right: 0; color: var(--soft); font-size: 12px; }
.padded { position: relative; padding: 0 12px; }
]]

assets.script = [[
const charts = [...document.querySelectorAll(".chart")].map((chart) => ({
  plot: chart.querySelector(".plot"),
  cursor: chart.querySelector(".cursor"),
  keys: [...chart.querySelectorAll("output")].map((output) => ({
    output,
    points: output.dataset.points.split(" ").map((point) => point.split(",")),
  })),
}));
function show(share) {
  for (const { plot, cursor, keys } of charts) {
    const time = share === null ? Infinity : share * plot.dataset.duration;
    cursor.style.display = share === null ? "none" : "block";
    cursor.style.left = share * 100 + "%";
    cursor.textContent = time.toFixed(1) + "s";
    for (const { output, points } of keys) {
      const passed = points.filter((point) => Number(point[0]) <= time);
      output.textContent = passed.length ? passed[passed.length - 1][1] : "-";
    }
  }
}
for (const { plot } of charts) {
  plot.addEventListener("pointermove", (event) => {
    const box = plot.getBoundingClientRect();
    show(Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1));
  });
  plot.addEventListener("pointerleave", () => show(null));
}
]]

return assets
