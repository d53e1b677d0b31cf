// Lists what is covered, clipped, too small or needlessly scrolled on screen. See layout.py.

async ({ mayScroll, tapped }) => {
  const [SMALLEST_TEXT, SMALLEST_TARGET, SLACK] = [11, 24, 2];
  const app = document.querySelector(".bb-app");
  const frame = () => new Promise(requestAnimationFrame);
  let changed = true;
  const watcher = new MutationObserver(() => (changed = true));
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
  await frame();
  for (let frames = 0; changed && frames < 60; frames++) {
    changed = false;
    await frame();
  }
  watcher.disconnect();

  const faults = new Set();
  const words = (e) => (e.dataset.node ?? (e.textContent.trim() || e.ariaLabel || "")).slice(0, 30);
  const name = (e) => `${e.closest("[class*=bb-]")?.classList[0] ?? e.localName} “${words(e)}”`;
  const rect = (e) => e.getBoundingClientRect();
  const shown = (e) => e.checkVisibility({ visibilityProperty: true }) && rect(e).width > 0;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter(shown);
  const AXES = [
    ["overflowX", "left", "right"],
    ["overflowY", "top", "bottom"],
  ];

  /** The part of a box that is on screen. What scrolling cannot bring there is a fault. */
  function inView(element, box, from = element) {
    const seen = { left: box.left, right: box.right, top: box.top, bottom: box.bottom };
    for (const [overflow, low, high] of AXES) {
      let scrolls = false;
      for (let outer = from; outer; outer = outer.parentElement) {
        const style = getComputedStyle(outer);
        const kind = outer === app ? "hidden" : style[overflow];
        if (kind === "visible" || style.display === "contents") continue;
        const edge = rect(outer);
        scrolls ||= ["auto", "scroll"].includes(kind) && edge[high] - edge[low] >= SMALLEST_TARGET;
        const cut = Math.max(edge[low] - seen[low], seen[high] - edge[high]);
        if (cut > SLACK && !scrolls) faults.add(`clipped: ${name(element)}`);
        [seen[low], seen[high]] = [
          Math.max(seen[low], edge[low]),
          Math.min(seen[high], edge[high]),
        ];
        if (outer === app) break;
      }
    }
    return seen;
  }

  const walker = document.createTreeWalker(app, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const unseen = new Set([...app.querySelectorAll(".katex-mathml *, title, option, textarea")]);
  while (walker.nextNode()) {
    const [text, element] = [walker.currentNode, walker.currentNode.parentElement];
    if (!/[^\s\u200b]/.test(text.data) || unseen.has(element) || !shown(element)) continue;
    const style = getComputedStyle(element);
    if (style.clipPath === "inset(50%)") continue; // For screen readers only.
    const matrix = element.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : element.currentCSSZoom;
    const size = parseFloat(style.fontSize) * scale;
    if (size < SMALLEST_TEXT - 0.05) faults.add(`small: ${name(element)} ${size.toFixed(1)} px`);
    range.selectNode(text);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    // A line's box is taller than its letters.
    inView(element, { left, right, top: top + size / 4, bottom: bottom - size / 4 });
  }

  for (const { contentWindow } of all("iframe", app)) {
    const size = contentWindow.smallest;
    if (size < SMALLEST_TEXT) faults.add(`small: a diagram's text ${size.toFixed(1)} px`);
  }

  const BAR = "[data-testid=stHeader] :is(a, button):not([aria-hidden=true] *)";
  for (const control of all(`.bb-app :is(button, input, select, summary, .bb-state), ${BAR}`)) {
    const { left, right, top, bottom } = inView(control, rect(control), control.parentElement);
    if (right - left < 8 || bottom - top < 8) continue;
    const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    if (!control.contains(hit) && !hit?.closest("th, .bb-progress"))
      faults.add(`covered: ${name(control)} by ${hit && name(hit)}`);
  }
  for (const control of all(".bb-caption button, .bb-header > .bb-row button")) {
    const { left, right, top, bottom } = inView(control, rect(control), control.parentElement);
    const lost = Math.max(rect(control).width - right + left, rect(control).height - bottom + top);
    if (lost > SLACK) faults.add(`clipped: ${name(control)}`);
  }
  for (const state of tapped ? all("[data-gestures~=state] .bb-hit") : []) {
    if (rect(state).height < SMALLEST_TARGET) faults.add(`small to tap: ${name(state.parentNode)}`);
  }

  // Shapes on the canvas, and what floats over it, let the pointer through, so compare outlines.
  const PATCHES = `.bb-body, .bb-badge, .bb-note, .bb-toolbar, .bb-pane-title, .bb-hint,
    .bb-legend > *, .bb-header > .bb-row, .bb-panel, .bb-caption, ${BAR}`;
  const patches = all(PATCHES)
    .filter((e) => !e.matches(".bb-pane-title:empty"))
    .map((e) => [e, inView(e, rect(e), e.parentElement)]);
  const label = (e) => name(e.matches(".bb-body") ? e.parentElement : e);
  const fills = (e, x, y) =>
    !e.isPointInFill ||
    e.isPointInFill(new DOMPoint(x, y).matrixTransform(e.getScreenCTM().inverse()));
  patches.forEach(([a, p], i) => {
    for (const [b, q] of patches.slice(0, i)) {
      if (b.matches(".bb-body") && b.parentElement.contains(a)) continue;
      const [left, right] = [Math.max(p.left, q.left), Math.min(p.right, q.right)];
      const [top, bottom] = [Math.max(p.top, q.top), Math.min(p.bottom, q.bottom)];
      if (right - left <= SLACK || bottom - top <= SLACK) continue;
      const middle = [(left + right) / 2, (top + bottom) / 2];
      if (fills(a, ...middle) && fills(b, ...middle))
        faults.add(`covered: ${label(b)} by ${label(a)}`);
    }
  });
  for (const line of all(".bb-line")) inView(line, rect(line));
  for (const panel of all(".bb-panel")) {
    if (rect(panel).height < 120) faults.add("clipped: the panel has no room");
  }

  for (const box of all("div, section", app)) {
    const { overflowX, overflowY } = getComputedStyle(box);
    const scrolls = (kind, extra) => ["auto", "scroll"].includes(kind) && extra > SLACK;
    const [across, down] = [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
    if (scrolls(overflowX, across) && !box.matches(mayScroll.across))
      faults.add(`scrolls across: ${name(box)} ${across} px`);
    if (scrolls(overflowY, down) && !box.matches(mayScroll.down))
      faults.add(`scrolls down: ${name(box)} ${down} px`);
  }
  return [...faults];
};
