// Draws latency against percentile, on HdrHistogram's axis: x is the number of nines.
(() => {
  const box = document.getElementById("percentiles");
  const { nines, curves } = JSON.parse(box.dataset.chart);
  if (curves.length === 0) {
    box.textContent = "Nothing was delivered after warm-up.";
    return;
  }
  // The Okabe-Ito colours, each with a dash of its own for print.
  const colours = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
  const dashes = [[], [8, 4], [2, 3], [12, 3, 2, 3], [5, 5]];
  const theme = (name) => () => getComputedStyle(box).getPropertyValue(name);
  const axis = { stroke: theme("--faint"), grid: { stroke: theme("--rule"), width: 1 } };
  const percentile = (x) => `${+(100 - 100 / 10 ** x).toFixed(Math.ceil(x))}%`;
  const size = () => ({ width: box.clientWidth, height: 380 });

  const chart = new uPlot(
    {
      ...size(),
      scales: { x: { time: false }, y: { distr: 3 } },
      axes: [
        { ...axis, label: "percentile", incrs: [1, 2], values: (_, xs) => xs.map(percentile) },
        { ...axis, label: "ms", size: 60 },
      ],
      series: [
        { label: "percentile", value: (_, x) => (x == null ? "–" : percentile(x)) },
        ...curves.map(({ name }, i) => ({
          label: name,
          width: 2,
          stroke: colours[i % colours.length],
          dash: dashes[i % dashes.length],
          points: { show: false },
          value: (_, ms) => (ms == null ? "–" : `${ms} ms`),
        })),
      ],
    },
    [nines, ...curves.map(({ ms }) => ms)],
    box,
  );
  addEventListener("resize", () => chart.setSize(size()));
})();
