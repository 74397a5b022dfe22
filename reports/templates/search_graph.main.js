// The controls.

showSummary();
const stage = new Stage(byId("graph"), Object.values(layouts)[0]());

function select(state, from = previous(state)) {
  if (state < 0) return;
  if (state >= stage.scene.shown) showFirst(state + 1);
  stage.select(state);
  showState(state, from, select);
}

function showFirst(count) {
  byId("shown").value = count;
  byId("shown-count").value = counted(count, "state");
  if (count !== stage.scene.shown) stage.update({ shown: count });
  let shown = stage.selected;
  while (shown >= count) shown = parents[shown];
  if (shown !== stage.selected) select(shown);
}

function sibling(step) {
  if (stage.selected === 0) return -1;
  const siblings = childrenOf(parents[stage.selected]);
  return siblings[siblings.indexOf(stage.selected) + step] ?? -1;
}

function addLayoutButtons() {
  Object.entries(layouts).forEach(([name, make], at) => {
    const button = element("button", "", name);
    button.ariaPressed = at === 0;
    button.onclick = () => {
      for (const other of byId("layouts").children) other.ariaPressed = other === button;
      stage.update({ layout: make() });
      stage.fit();
    };
    byId("layouts").append(button);
  });
}

/** One pointer pans or clicks, two pinch, and the wheel zooms. */
function followPointers(canvas) {
  const pointers = new Map();
  let travelled = 0;
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!pointers.has(pointerId)) {
      canvas.style.cursor = stage.stateAt(x, y) < 0 ? "grab" : "pointer";
      return;
    }
    const [oldX, oldY] = pointers.get(pointerId);
    const anchor = [...pointers].find(([id]) => id !== pointerId)?.[1];
    pointers.set(pointerId, [x, y]);
    travelled += Math.hypot(x - oldX, y - oldY);
    if (!anchor) return stage.pan(x - oldX, y - oldY);
    const span = (atX, atY) => Math.max(1, Math.hypot(atX - anchor[0], atY - anchor[1]));
    stage.zoomBy(span(x, y) / span(oldX, oldY), ...anchor);
  };
  canvas.onpointerup = ({ pointerId, offsetX, offsetY }) => {
    if (pointers.delete(pointerId) && travelled < 5) select(stage.stateAt(offsetX, offsetY));
  };
  canvas.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  canvas.ondblclick = ({ offsetX, offsetY }) => stage.zoomBy(3, offsetX, offsetY);
  const wheel = (event) => {
    event.preventDefault();
    // Some mice count in lines, and a touchpad's pinch arrives as small steps with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    stage.zoomBy(Math.exp(-pixels / 300), event.offsetX, event.offsetY);
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

const actions = {
  "zoom-in": () => stage.approach(2),
  "zoom-out": () => stage.zoomBy(0.5),
  fit: () => stage.fit(),
  locate: () => stage.centre(stage.selected, Infinity),
  "to-start": () => select(0),
  back: () => select(previous(stage.selected)),
  forward: () => select(following(stage.selected), stage.selected),
  "next-goal": () => select(data.goals.find((goal) => goal > stage.selected) ?? data.goals[0]),
};
const keys = {
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  0: actions.fit,
  ArrowUp: actions.back,
  ArrowDown: actions.forward,
  ArrowLeft: () => select(sibling(-1)),
  ArrowRight: () => select(sibling(1)),
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
document.onkeydown = (event) => {
  const slides = event.target.type === "range" && ["ArrowLeft", "ArrowRight"].includes(event.key);
  const isTaken = event.ctrlKey || event.metaKey || event.altKey || slides;
  if (isTaken || !(event.key in keys)) return;
  event.preventDefault();
  keys[event.key]();
};
byId("all-edges").onchange = ({ target }) => {
  byId("other-key").hidden = !target.checked;
  stage.update({ allEdges: target.checked });
};
// The slider keeps left and right only for those who reached it by the keyboard.
byId("shown").onpointerup = ({ target }) => target.blur();
byId("shown").max = stateCount;
byId("shown").oninput = ({ target }) => showFirst(Number(target.value));
addLayoutButtons();
followPointers(stage.canvas);
showFirst(stateCount);
select(0);
new ResizeObserver(() => stage.resize()).observe(stage.canvas);
