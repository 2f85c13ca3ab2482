// Fits tables to a narrow screen: moves "lost" next to the row's name, and counts the columns that are out of view.
(() => {
  const narrow = matchMedia("screen and (max-width: 45rem)");

  const keepLostInView = (table) => {
    const lost = [...table.rows[0].cells].findIndex((cell) => cell.textContent === "lost");
    const afterName = (table.querySelector("td a")?.parentElement.cellIndex ?? 0) + 1;
    if (lost <= afterName) return;
    const rows = [...table.rows].map((row) => [row, [...row.cells]]);
    const arrange = () => rows.forEach(([row, cells]) => row.insertBefore(cells[lost], cells[narrow.matches ? afterName : lost + 1] ?? null));
    narrow.addEventListener("change", arrange);
    arrange();
  };

  const countHiddenColumns = (box) => {
    const hint = Object.assign(document.createElement("p"), { className: "more-columns" });
    box.before(hint);
    const update = () => {
      const [first, ...others] = box.querySelectorAll("th");
      const left = others.filter((cell) => cell.getBoundingClientRect().left < first.getBoundingClientRect().right - 2);
      const right = others.filter((cell) => cell.getBoundingClientRect().right > box.getBoundingClientRect().right + 2);
      const counted = ({ length }) => `${length} more column${length === 1 ? "" : "s"}`;
      hint.textContent = [left.length && `← ${counted(left)}`, right.length && `${counted(right)} →`].filter(Boolean).join(" · ");
      box.classList.toggle("cut-off", right.length > 0);
    };
    box.addEventListener("scroll", update);
    addEventListener("resize", update);
    narrow.addEventListener("change", update);
    return update;
  };

  const boxes = [...document.querySelectorAll(".scroll")];
  boxes.forEach((box) => keepLostInView(box.querySelector("table")));
  boxes.map(countHiddenColumns).forEach((update) => update());
})();
