// Shows a mark's title as a tooltip, since the browser's own is slow and does not appear on touch.
(() => {
  const tip = document.getElementById("tip");
  const show = (event) => {
    const mark = event.target.closest?.(".maps .fault, .maps svg > *");
    const title = mark?.querySelector(":scope > title");
    if (title) {
      mark.dataset.tip = title.textContent;
      title.remove();
    }
    tip.hidden = !mark?.dataset.tip;
    if (!tip.hidden) {
      tip.textContent = mark.dataset.tip;
      const maxLeft = document.documentElement.clientWidth - tip.offsetWidth - 4;
      const below = event.clientY + 16 + tip.offsetHeight < innerHeight;
      tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, maxLeft))}px`;
      tip.style.top = `${event.clientY + (below ? 16 : -8 - tip.offsetHeight)}px`;
    }
  };
  addEventListener("pointermove", show);
  addEventListener("pointerdown", show);
  addEventListener("scroll", () => (tip.hidden = true));
})();
