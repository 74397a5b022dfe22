// Where the states lie. A layout has `x` and `y` by state, and the box that holds them.
// One unit is about the distance between neighbours. If it is `round`, both axes zoom together.

/** Reingold and Tilford's tidy tree, in linear time and without recursion. */
function tidyTree() {
  const order = [0];
  const y = new Float64Array(stateCount);
  for (const state of order) {
    for (const child of childrenOf(state)) {
      y[child] = y[state] + 1;
      order.push(child);
    }
  }
  const x = new Float64Array(stateCount); // from the parent at first, then from the start
  const outlines = new Array(stateCount);
  for (const state of [...order].reverse()) {
    const children = childrenOf(state);
    let outline = children.length ? outlines[children[0]] : { left: [], right: [], shift: 0 };
    for (const child of children.subarray(1)) {
      x[child] = clearance(outline, outlines[child]);
      outlines[child].shift += x[child];
      outline = joined(outline, outlines[child]);
    }
    const middle = children.length ? x[children.at(-1)] / 2 : 0;
    for (const child of children) {
      x[child] -= middle;
      outlines[child] = null;
    }
    outline.shift -= middle;
    outline.left.push(-outline.shift);
    outline.right.push(-outline.shift);
    outlines[state] = outline;
  }
  for (const state of order.slice(1)) x[state] += x[parents[state]];
  return boxed({ x, y, round: false });
}

// An outline lists a subtree's leftmost and rightmost places, deepest first, less its `shift`.

function clearance(first, second) {
  let gap = 0;
  for (let k = 1; k <= Math.min(first.left.length, second.left.length); k++) {
    gap = Math.max(gap, first.right.at(-k) + first.shift - second.left.at(-k) - second.shift + 1);
  }
  return gap;
}

/** The outline of two subtrees side by side. It costs only the height of the lower one. */
function joined(first, second) {
  const [tall, low, side] =
    first.left.length >= second.left.length ? [first, second, "right"] : [second, first, "left"];
  for (let k = 1; k <= low.left.length; k++) {
    tall[side][tall[side].length - k] = low[side].at(-k) + low.shift - tall.shift;
  }
  return tall;
}

/** The tidy tree bent around its start, one ring to a depth. */
function rings() {
  const tree = tidyTree();
  const width = tree.right - tree.left;
  const gap = Math.max(1, width / (Math.PI * (tree.bottom - tree.top)));
  const angle = (state) => (2 * Math.PI * (tree.x[state] - tree.left)) / width;
  return boxed({
    x: tree.y.map((level, state) => -gap * level * Math.sin(angle(state))),
    y: tree.y.map((level, state) => -gap * level * Math.cos(angle(state))),
    round: true,
  });
}

function onBoard() {
  const [left, top] = [board.left - 0.5, board.top - 0.5];
  const box = { left, top, right: left + board.width, bottom: top + board.height };
  return { x: board.column, y: board.row, round: true, hasBoard: true, ...box };
}

function boxed(layout) {
  const least = (values) => values.reduce((a, b) => Math.min(a, b)) - 0.5;
  const most = (values) => values.reduce((a, b) => Math.max(a, b)) + 0.5;
  const { x, y } = layout;
  return { ...layout, left: least(x), right: most(x), top: least(y), bottom: most(y) };
}

const layouts = { ...(board && { Board: onBoard }), Tree: tidyTree, Rings: rings };

