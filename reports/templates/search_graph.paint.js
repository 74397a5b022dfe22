// Drawing. A scene is a layout under a camera: on screen, x is `layout.x * scaleX + shiftX`.

const INK = "#1d2733";
const SOLUTION = "#e0301e";
const OTHER_EDGE = "#c96a00";
const END = "#0b57d0";
const RAMP = [[68, 24, 110], [59, 82, 139], [36, 134, 142], [62, 178, 118], [170, 205, 50]];
const SHADES = Array.from({ length: 64 }, (_, shade) => {
  const at = (shade / 63) * (RAMP.length - 1);
  const low = Math.min(Math.floor(at), RAMP.length - 2);
  return `rgb(${RAMP[low].map((c, k) => Math.round(c + (RAMP[low + 1][k] - c) * (at - low)))})`;
});
const TERRAIN = {
  W: [156, 203, 234], L: [242, 154, 99], R: [167, 163, 155], B: [69, 65, 61], T: [181, 138, 224],
};
const OTHER_TERRAIN = [169, 209, 142];
const SQUARES = [[250, 247, 239], [240, 234, 218]];
const terrain = board && terrainImage();
const terrainLetters = [...new Set(board?.letters.replace(/[.SE]+/g, ""))].sort();
const crossings = new Map(); // by `pairKey`: the teleport that a step passes, as [row, column]
for (let edge = 0; board && edge < edgeCount; edge++) {
  const via = /^\((\d+), (\d+)\) /.exec(moveName(edge));
  if (via) crossings.set(pairKey(edges.source[edge], edges.target[edge]), via.slice(1).map(Number));
}

function pairKey(from, to) {
  return from * stateCount + to;
}

/** The board, a pixel to a square. */
function terrainImage() {
  const { width, height, letters } = board;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let at = 0; at < letters.length; at++) {
    const parity = (Math.floor(at / width) + board.top + (at % width) + board.left) & 1;
    const plain = ".SE".includes(letters[at]);
    image.data.set(plain ? SQUARES[parity] : (TERRAIN[letters[at]] ?? OTHER_TERRAIN), 4 * at);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function shadeOf(state) {
  return SHADES[Math.round((63 * states.depth[state]) / (deepest || 1))];
}

function screenX(scene, state) {
  return scene.layout.x[state] * scene.scaleX + scene.shiftX;
}

function screenY(scene, state) {
  return scene.layout.y[state] * scene.scaleY + scene.shiftY;
}

function radiusIn(scene) {
  const room = Math.min(scene.scaleX, scene.scaleY);
  const least = scene.layout.hasBoard ? 0.8 : stateCount > 3000 ? 1.2 : 2;
  return Math.max(least, Math.min(9, room * (scene.layout.hasBoard ? 0.24 : 0.34)));
}

function isVisible(scene, x, y) {
  return x > -40 && x < scene.width + 40 && y > -40 && y < scene.height + 40;
}

/** Add a line to the pen's path, unless it lies wholly to one side of the screen. */
function addLine(pen, scene, from, to) {
  const [x0, x1] = [screenX(scene, from), screenX(scene, to)];
  const [y0, y1] = [screenY(scene, from), screenY(scene, to)];
  const via = scene.layout.hasBoard && crossings.get(pairKey(from, to));
  if (!via && (Math.max(x0, x1) < 0 || Math.min(x0, x1) > scene.width)) return false;
  if (!via && (Math.max(y0, y1) < 0 || Math.min(y0, y1) > scene.height)) return false;
  pen.moveTo(x0, y0);
  if (via) pen.lineTo(via[1] * scene.scaleX + scene.shiftX, via[0] * scene.scaleY + scene.shiftY);
  pen.lineTo(x1, y1);
  return true;
}

/** Paint all that does not depend on the selection. It yields after each piece of work. */
function* paintGraph(pen, scene) {
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, scene.width, scene.height);
  if (scene.layout.hasBoard) paintTerrain(pen, scene, 0.6);
  const radius = radiusIn(scene);
  pen.lineWidth = 1 / scene.density; // hairlines are by far the quickest to draw
  if (scene.allEdges) {
    const isDense = edgeCount - stateCount > 5000 && radius < 4;
    pen.save();
    Object.assign(pen, { strokeStyle: OTHER_EDGE, globalAlpha: isDense ? 0.4 : 0.8 });
    if (!isDense) pen.lineWidth = 1;
    yield* paintEdges(pen, scene, false);
    pen.restore();
  }
  if (radius > 4) pen.lineWidth = 1.2;
  pen.globalAlpha = Math.min(0.8, scene.density * (0.3 + radius / 20));
  yield* paintEdges(pen, scene, true);
  pen.globalAlpha = 1;
  yield* paintStates(pen, scene, radius);
  paintSolution(pen, scene, radius);
  if (scene.scaleX >= 56 && scene.scaleY >= 40 && !scene.layout.round) paintMoves(pen, scene);
  yield* paintGoals(pen, scene, radius);
  paintStart(pen, scene, radius);
  if (scene.layout.hasBoard) paintEnd(pen, scene, true);
}

/** The square to reach, found or not. If it lies beyond the part shown, the nearest one to it. */
function paintEnd(pen, scene, isNamed) {
  const [row, column] = board.end;
  const within = (at, first, size) => Math.max(first, Math.min(at, first + size - 1));
  const near = [within(row, board.top, board.height), within(column, board.left, board.width)];
  const [x, y] = [near[1] * scene.scaleX + scene.shiftX, near[0] * scene.scaleY + scene.shiftY];
  const [isBeyond, half] = [near[0] !== row || near[1] !== column, Math.max(6, scene.scaleX / 2)];
  Object.assign(pen, { strokeStyle: END, lineWidth: 2.5 });
  if (!isBeyond) pen.strokeRect(x - half + 1, y - half + 1, 2 * half - 2, 2 * half - 2);
  if (!isNamed) return;
  label(pen, `${isBeyond ? "towards " : ""}end (${row}, ${column})`, x, y + half + 13, 200);
}

function paintTerrain(pen, scene, strength) {
  pen.save();
  pen.imageSmoothingEnabled = scene.scaleX < 3;
  pen.globalAlpha = strength;
  pen.transform(scene.scaleX, 0, 0, scene.scaleY, scene.shiftX, scene.shiftY);
  pen.drawImage(terrain, board.left - 0.5, board.top - 0.5);
  pen.restore();
}

function* paintEdges(pen, scene, inTree) {
  for (let edge = 0; edge < edgeCount; edge++) {
    const [from, to] = [edges.source[edge], edges.target[edge]];
    if ((data.arrivals[to] === edge) !== inTree || Math.max(from, to) >= scene.shown) continue;
    pen.beginPath();
    if (!addLine(pen, scene, from, to)) continue;
    if (inTree) pen.strokeStyle = shadeOf(to);
    pen.stroke();
    yield;
  }
}

function* paintStates(pen, scene, radius) {
  pen.lineWidth = Math.max(1, radius / 4);
  for (let state = 0; state < scene.shown; state++) {
    const [x, y] = [screenX(scene, state), screenY(scene, state)];
    if (!isVisible(scene, x, y)) continue;
    pen.fillStyle = pen.strokeStyle = shadeOf(state);
    if (radius < 2) {
      pen.globalAlpha = states.expanded[state] ? 1 : 0.45;
      pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      if (!states.expanded[state]) pen.fillStyle = "#fff";
      disc(pen, x, y, radius - 0.5);
    }
    yield;
  }
  pen.globalAlpha = 1;
}

function disc(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

function paintPath(pen, scene, path, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" });
  for (let step = 1; step < path.length; step++) {
    if (Math.max(path[step - 1], path[step]) >= scene.shown) continue;
    pen.beginPath();
    if (addLine(pen, scene, path[step - 1], path[step])) pen.stroke();
  }
}

function paintSolution(pen, scene, radius) {
  const isCrowded = data.solution.length > 500 && radius < 2;
  paintPath(pen, scene, data.solution, SOLUTION, isCrowded ? 1 : 2.5);
  pen.lineWidth = radius < 4 ? 1 : 2;
  for (const state of isCrowded ? [] : data.solution) {
    const [x, y] = [screenX(scene, state), screenY(scene, state)];
    pen.fillStyle = radius < 4 ? SOLUTION : shadeOf(state);
    if (state < scene.shown && isVisible(scene, x, y)) disc(pen, x, y, Math.max(radius, 2));
  }
}

function* paintGoals(pen, scene, radius) {
  const size = Math.max(goals.size > 50 ? 5 : 10, radius * 1.7);
  Object.assign(pen, { fillStyle: "#ffc61a", strokeStyle: INK, lineWidth: 1 });
  for (const goal of goals) {
    const [x, y] = [screenX(scene, goal), screenY(scene, goal)];
    if (goal >= scene.shown || !isVisible(scene, x, y)) continue;
    paintStar(pen, x, y, size);
    yield;
  }
}

function paintStar(pen, x, y, size) {
  pen.beginPath();
  for (let corner = 0; corner < 10; corner++) {
    const [reach, angle] = [corner % 2 ? size * 0.45 : size, (corner * Math.PI) / 5];
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
  pen.fill();
  pen.stroke();
}

/** Above each state, the move that reached it. */
function paintMoves(pen, scene) {
  for (let state = 1; state < scene.shown; state++) {
    const [x, y] = [screenX(scene, state), screenY(scene, state)];
    if (!isVisible(scene, x, y)) continue;
    const name = moveName(data.arrivals[state]);
    label(pen, name.length > 12 ? `${name.slice(0, 11)}\u2026` : name, x, y - 16, scene.scaleX - 4);
  }
}

function paintStart(pen, scene, radius) {
  const [x, y] = [screenX(scene, 0), screenY(scene, 0)];
  Object.assign(pen, { fillStyle: SHADES[0], strokeStyle: "#fff", lineWidth: 1.5 });
  if (!goals.has(0)) disc(pen, x, y, Math.max(radius, 5));
  label(pen, "start", x, y - Math.max(radius, 5) - 8, 60);
}

function label(pen, text, x, y, room) {
  Object.assign(pen, { font: "11px system-ui, sans-serif", textAlign: "center", lineJoin: "round" });
  Object.assign(pen, { fillStyle: INK, strokeStyle: "#fff", lineWidth: 4 });
  pen.strokeText(text, x, y, room);
  pen.fillText(text, x, y, room);
}

/** The selected state, its moves, and the way to it from where that leaves the solution. */
function paintSelection(pen, scene, state) {
  if (state >= scene.shown) return;
  const path = [state];
  while (path.at(-1) > 0 && !solutionStep.has(path.at(-1))) path.push(parents[path.at(-1)]);
  paintPath(pen, scene, path, INK, path.length > 500 ? 1 : 2);
  for (const edge of edgesFrom(state).subarray(0, 200)) {
    if (!isSolutionEdge(edge)) paintPath(pen, scene, [state, edges.target[edge]], "#1d273380", 1);
  }
  const [x, y] = [screenX(scene, state), screenY(scene, state)];
  Object.assign(pen, { fillStyle: "#0000", strokeStyle: "#fff", lineWidth: 5 });
  const radius = Math.max(radiusIn(scene), 4) + (goals.has(state) ? 9 : 4);
  disc(pen, x, y, radius);
  Object.assign(pen, { strokeStyle: INK, lineWidth: 2 });
  disc(pen, x, y, radius);
}

