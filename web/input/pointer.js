// Mouse, pen and touch. A press becomes a click, a long press or one of the drags below.

/** @import {NodeView} from "../drawing/node.js" */
/** @import {Pane} from "../drawing/pane.js" */
/** @typedef {{move: (event: PointerEvent) => void, end: (cancelled: boolean) => void, live?: boolean}} Drag
 * Answers wait for its end, unless it is live. */
import { closest, svg } from "../dom.js";
import { showMenu } from "./menu.js";
import { renameInPlace } from "./prompts.js";
import { clickValue, takesValue, valueDrag } from "./sliding.js";
import { targetOf } from "./target.js";

const [DOUBLE_MS, LONG_MS] = [450, 550];
/** Under this scale a finger cannot pick one state, so a tap brings the card closer. */
const TAPPABLE = 0.6;

/** @param {PointerEvent} a @param {PointerEvent} b */
const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {Pane} pane */
export function listenToPointer(pane) {
  const { surface, viewport, editor } = pane;
  /** @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  /** @type {PointerEvent | null} */
  let press = null;
  /** @type {PointerEvent | null} */
  let lastClick = null;
  /** @type {Drag | null} */
  let drag = null;
  let longPress = 0;
  const slop = (/** @type {PointerEvent} */ event) => (event.pointerType === "touch" ? 14 : 5);

  /** @param {boolean} cancelled */
  const finish = (cancelled) => {
    clearTimeout(longPress);
    editor.dragging = false;
    drag?.end(cancelled);
    drag = press = null;
    pane.board.catchUp();
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    if (event.isPrimary) fingers.clear();
    fingers.set(event.pointerId, event);
    finish(true);
    if (fingers.size > 1) return;
    press = event;
    if (event.pointerType === "mouse") return;
    longPress = setTimeout(() => {
      finish(true);
      showMenu(pane, event, viewport.toWorld(event));
    }, LONG_MS);
  });

  surface.addEventListener("pointermove", (event) => {
    if (fingers.size === 2) return pinch(pane, fingers, event);
    if (editor.linking) editor.previewLink(editor.linking, viewport.toWorld(event));
    if (!press) return;
    if (!event.buttons) return finish(true);
    fingers.set(event.pointerId, event);
    if (!drag && gap(press, event) > slop(event)) {
      clearTimeout(longPress);
      surface.setPointerCapture(event.pointerId);
      drag = beginDrag(pane, press, event);
      editor.dragging = !drag.live;
    }
    drag?.move(event);
  });

  surface.addEventListener("pointerup", (event) => {
    fingers.delete(event.pointerId);
    const clicked = !drag && press?.button === 0 ? press : null;
    finish(false);
    if (!clicked) return;
    const soon = lastClick && clicked.timeStamp - lastClick.timeStamp < DOUBLE_MS;
    const twice = Boolean(soon && lastClick && gap(lastClick, clicked) <= 2 * slop(event));
    lastClick = twice ? null : clicked;
    click(pane, clicked, twice);
  });

  surface.addEventListener("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    finish(true);
  });

  // The click that follows a tap would land on the menu that the tap has opened, or blur its field.
  surface.addEventListener("touchend", (event) => {
    if (event.cancelable && pane.element.querySelector(".bb-float")) event.preventDefault();
  });

  // Screen readers send a click with no pointer before it.
  surface.addEventListener("click", (event) => {
    const { node, row } = targetOf(pane, event);
    if (node && event.detail === 0) editor.activate(node, row, false);
  });

  surface.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    finish(true);
    showMenu(pane, event, viewport.toWorld(event));
  });

  surface.addEventListener(
    "wheel",
    (event) => {
      if (overflows(pane) && !event.ctrlKey) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
      viewport.zoomBy(
        Math.exp(-Math.max(-200, Math.min(200, pixels)) / 600),
        viewport.toWorld(event),
      );
    },
    { passive: false },
  );
}

/** @param {Pane} pane @param {PointerEvent} event @param {boolean} twice */
function click(pane, event, twice) {
  const { editor } = pane;
  const { node, edge, row } = targetOf(pane, event);
  const at = pane.viewport.toWorld(event);
  const tooSmall = event.pointerType === "touch" && pane.viewport.scale < TAPPABLE;
  if (closest(event, ".bb-more")) showMenu(pane, event, at);
  else if (node && row && tooSmall && pane.allows("state")) pane.approach(node);
  else if (node && editor.linking) editor.link(editor.linking, node);
  else if (node && closest(event, ".bb-curve, .bb-figure, .bb-retract") && takesValue(pane, node)) {
    if (tooSmall) pane.approach(node);
    else if (!twice) clickValue(pane, node, event);
  } else if (node && closest(event, ".bb-port")) editor.startLink(node);
  else if (node && twice && pane.allows("rename")) renameInPlace(pane, node);
  else if (node) editor.activate(node, row, event.shiftKey || event.ctrlKey || event.metaKey);
  else if (edge && pane.allows("remove")) {
    editor.selectEdge(edge);
    if (twice) editor.reverse();
  } else if (twice) editor.addNode(at);
  else {
    editor.startLink(null);
    editor.select([]);
  }
}

/** @param {Pane} pane @param {PointerEvent} press @param {PointerEvent} now @returns {Drag} */
function beginDrag(pane, press, now) {
  const { node, row } = targetOf(pane, press);
  if (press.button === 1) return panDrag(pane, press);
  if (node?.plot?.curve.axis && closest(press, ".bb-curve") && takesValue(pane, node)) {
    const upright = Math.abs(now.clientY - press.clientY) > Math.abs(now.clientX - press.clientX);
    return upright && press.pointerType === "touch" ? panDrag(pane, press) : valueDrag(pane, node);
  }
  // Cards fill a phone's canvas, so a swipe over their states moves the view, not the card.
  if (row && press.pointerType === "touch" && pane.allows("state")) return panDrag(pane, press);
  if (node && closest(press, ".bb-port")) return nodeDrag(pane, press, node, []);
  if (node && pane.allows("move")) {
    const group = pane.editor.selected.has(node.shape.name) ? pane.editor.nodes() : [node];
    return nodeDrag(pane, press, node, group);
  }
  if (node && pane.allows("add_edge")) return nodeDrag(pane, press, node, []);
  return press.shiftKey && pane.allows("select") ? bandDrag(pane, press) : panDrag(pane, press);
}

/** Whether a fitted drawing is taller than a small screen but no wider, and so scrolls. @param {Pane} pane */
function overflows({ viewport, framing, board: { stage } }) {
  return viewport.fitted && !framing.tooWide && stage.scrollHeight > stage.clientHeight + 1;
}

/** @param {Pane} pane @param {PointerEvent} last @returns {Drag} */
function panDrag(pane, last) {
  const scrolls = overflows(pane);
  return {
    move(event) {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (scrolls) pane.board.stage.scrollBy(0, -dy);
      else pane.viewport.panBy(dx, dy);
      last = event;
    },
    end() {},
  };
}

/**
 * Dropped on another node, a node draws an edge to it and goes back; elsewhere, `group` moves.
 * @param {Pane} pane @param {PointerEvent} press @param {NodeView} node @param {NodeView[]} group
 * @returns {Drag}
 */
function nodeDrag(pane, press, node, group) {
  const { editor, viewport } = pane;
  const origin = viewport.toWorld(press);
  const homes = group.map((member) => ({ member, x: member.box.x, y: member.box.y }));
  const shift = (dx = 0, dy = 0) =>
    editor.displace(
      new Map(homes.map(({ member, x, y }) => [member, [Math.round(x + dx), Math.round(y + dy)]])),
    );
  const links = pane.allows("add_edge") && group.length <= 1;
  /** @type {NodeView | undefined} */
  let over;
  return {
    move(event) {
      const at = viewport.toWorld(event);
      over = links
        ? [...pane.nodes.values()].find((other) => other !== node && other.holds(at))
        : undefined;
      if (over) shift();
      else shift(at[0] - origin[0], at[1] - origin[1]);
      if (over || !group.length) editor.previewLink(node, over ?? at);
      else pane.overlay.replaceChildren();
    },
    end(cancelled) {
      pane.overlay.replaceChildren();
      if (cancelled) shift();
      else if (over) editor.link(node, over);
      else if (group.length) editor.drop(group);
    },
  };
}

/** @param {Pane} pane @param {PointerEvent} press @returns {Drag} */
function bandDrag(pane, press) {
  const a = pane.viewport.toWorld(press);
  /** @type {string[]} */
  let caught = [];
  return {
    move(event) {
      const b = pane.viewport.toWorld(event);
      const [x, y] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
      const [width, height] = [Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])];
      pane.overlay.replaceChildren(svg("rect", { class: "bb-band", x, y, width, height }));
      caught = [...pane.nodes.values()]
        .filter(({ box }) => box.x >= x && box.x <= x + width && box.y >= y && box.y <= y + height)
        .map((node) => node.shape.name);
    },
    end(cancelled) {
      pane.overlay.replaceChildren();
      if (!cancelled) pane.editor.select(caught);
    },
  };
}

/** @param {Pane} pane @param {Map<number, PointerEvent>} fingers @param {PointerEvent} now */
function pinch({ viewport }, fingers, now) {
  const before = fingers.get(now.pointerId);
  const still = [...fingers.values()].find((finger) => finger !== before);
  if (!before || !still) return;
  fingers.set(now.pointerId, now);
  viewport.panBy((now.clientX - before.clientX) / 2, (now.clientY - before.clientY) / 2);
  const middle = {
    clientX: (now.clientX + still.clientX) / 2,
    clientY: (now.clientY + still.clientY) / 2,
  };
  viewport.zoomBy(gap(now, still) / (gap(before, still) || 1), viewport.toWorld(middle));
}
