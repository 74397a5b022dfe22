// One state, as a board or as its own text.

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

/** `from` is the state that the user came by, which need not be the parent in the tree. */
function stateView(state, from) {
  if (board) return element("div", "", boardView(state), terrainKey());
  if (data.kind !== "klondike") return element("pre", "", states.text[state]);
  return tableView(states.text[state], moveBetween(from, state));
}

function terrainKey() {
  const entries = terrainLetters.map((letter) => {
    const swatch = element("i", "");
    swatch.style.background = `rgb(${TERRAIN[letter] ?? OTHER_TERRAIN})`;
    return element("span", "", swatch, board.names[letter] ?? letter);
  });
  return element("div", "terrain", element("span", "", element("i", "target"), "end"), ...entries);
}

/** The board around the piece, with the route that brought it there. */
function boardView(state) {
  const [rows, columns] = [Math.min(board.height, 32), Math.min(board.width, 32)];
  const side = Math.min(44, Math.floor(346 / Math.max(rows, columns)));
  const corner = (at, first, size, span) =>
    Math.max(first, Math.min(at - (span >> 1), first + size - span));
  const scene = {
    layout: onBoard(),
    shown: stateCount,
    width: columns * side,
    height: rows * side,
    scaleX: side,
    scaleY: side,
    shiftX: (0.5 - corner(board.column[state], board.left, board.width, columns)) * side,
    shiftY: (0.5 - corner(board.row[state], board.top, board.height, rows)) * side,
  };
  const canvas = element("canvas", "");
  const density = window.devicePixelRatio;
  Object.assign(canvas, { width: scene.width * density, height: scene.height * density });
  Object.assign(canvas, { role: "img", ariaLabel: `The piece on ${states.text[state]}` });
  canvas.style.width = `${scene.width + 2}px`;
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  paintTerrain(pen, scene, 1);
  const [path, colour] = [pathTo(state), solutionStep.has(state) ? SOLUTION : INK];
  paintPath(pen, scene, path, colour, 1.5);
  pen.fillStyle = colour;
  for (const step of path) disc(pen, screenX(scene, step), screenY(scene, step), 1 + side / 16);
  Object.assign(pen, { fillStyle: SHADES[0], strokeStyle: "#fff", lineWidth: 1 });
  disc(pen, screenX(scene, 0), screenY(scene, 0), Math.max(4, side / 5));
  paintEnd(pen, scene);
  const [x, y, radius] = [screenX(scene, state), screenY(scene, state), Math.max(6, side * 0.4)];
  Object.assign(pen, { fillStyle: INK, strokeStyle: "#fff" });
  disc(pen, x, y, radius);
  Object.assign(pen, { fillStyle: "#fff", textAlign: "center", textBaseline: "middle" });
  pen.font = `bold ${1.3 * radius}px system-ui, sans-serif`;
  pen.fillText("K", x, y + 0.5);
  return canvas;
}

