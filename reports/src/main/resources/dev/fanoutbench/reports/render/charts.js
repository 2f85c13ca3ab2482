// Draws each element that has a chart in its data-chart attribute.
(() => {
  // The Okabe-Ito colours, with dashes that tell lines apart without colour.
  const colours = ["#1683c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
  const dashes = [[], [8, 4], [2, 3], [12, 3, 2, 3], [5, 5]];
  // The screen colour suits light and dark backgrounds. For print, the labels are redrawn darker.
  let printing = false;
  const labelColour = () => (printing ? "#343a42" : "#7a828d");
  const gridLine = { stroke: "#7a828d33", width: 1 };

  const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 4 });
  const compact = (value) => value.toLocaleString("en", { notation: value < 1e4 ? "standard" : "compact", maximumSignificantDigits: 4 });
  const percentile = (nines) => `${+(100 - 100 / 10 ** nines).toFixed(Math.ceil(nines))}%`;
  const text = (axis, plain) => (value) => {
    if (axis.scale === "NINES") return percentile(value);
    return axis.scale === "NAMES" ? (axis.names[value] ?? "") : plain(value);
  };
  const ticks = (axis) => ({
    label: axis.label,
    stroke: labelColour,
    grid: gridLine,
    ticks: gridLine,
    values: (_, values) => values.map((value) => (value == null ? "" : text(axis, compact)(value))),
    ...((axis.scale === "NINES" || axis.scale === "NAMES") && { incrs: [1, 2, 5, 10, 20, 50] }),
  });
  const readout = (axis) => (_, value) => (value == null ? "" : text(axis, number)(value));
  const distribution = (axis) => (axis.scale === "LOG" ? 3 : 1);

  const shade = (bands) => (chart) => {
    const { left, top, width, height } = chart.bbox;
    const at = (x) => Math.max(left, Math.min(left + width, chart.valToPos(x, "x", true)));
    chart.ctx.save();
    chart.ctx.fillStyle = "#7a828d2e";
    bands.forEach(({ from, to }) => chart.ctx.fillRect(at(from), top, Math.max(2, at(to) - at(from)), height));
    chart.ctx.restore();
  };

  const swatch = ({ stroke, dash }) => {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const line = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    Object.entries({ d: "M0 5H28", stroke, "stroke-width": 2, "stroke-dasharray": dash.join(" ") })
      .forEach(([name, value]) => line.setAttribute(name, value));
    return svg;
  };

  const draw = (box) => {
    const { x, y, lines, bands } = JSON.parse(box.dataset.chart);
    const styles = lines.map(({ style }) => ({
      stroke: colours[style % colours.length],
      dash: dashes[style % dashes.length],
    }));
    const size = () => ({ width: box.clientWidth, height: 280 });
    const chart = new uPlot(
      {
        ...size(),
        scales: {
          x: { time: false, distr: distribution(x), ...(x.scale === "NAMES" && { range: [-0.5, x.names.length - 0.5] }) },
          y: { distr: distribution(y), ...(y.scale === "LINEAR" && { range: (_, __, max) => [0, max * 1.05 || 1] }) },
        },
        axes: [ticks(x), ticks(y)],
        hooks: { drawClear: [shade(bands)] },
        series: [
          { label: x.label, value: readout(x) },
          ...lines.map(({ name, points }, i) => ({
            label: name,
            width: 2,
            ...styles[i],
            dash: styles[i].dash.map((length) => length * devicePixelRatio),
            points: { show: points.length <= 20, size: 5, fill: styles[i].stroke },
            value: readout(y),
          })),
        ],
      },
      uPlot.join(lines.map(({ points }) => [points.map(([x]) => x), points.map(([, y]) => y)])),
      box,
    );
    const [, ...markers] = box.querySelectorAll(".u-marker");
    markers.forEach((marker, i) => marker.replaceWith(swatch(styles[i])));
    addEventListener("resize", () => chart.setSize(size()));
    ["beforeprint", "afterprint"].forEach((name) =>
      addEventListener(name, () => {
        printing = name === "beforeprint";
        chart.redraw(false);
      }),
    );
  };

  document.querySelectorAll("[data-chart]").forEach(draw);
})();
