// The words around the graph: the search as a whole, and the selected state.

const MAX_LISTED = 60;
const byId = (id) => document.getElementById(id);

const NOTATION = {
  klondike:
    "TH:3>5 moves the ten of hearts, with any cards on it, from pile 3 to pile 5. W is the waste " +
    "and F a foundation. draw turns cards from the stock, and recycle turns the waste over. " +
    "Grey cards are face down, and the yellow one has just moved.",
  path:
    "A square is (row, column), from 0 at the top left. A move is named by the square that it " +
    "reaches. A move onto a teleport also names the twin where the piece comes out.",
};

function showSummary() {
  const { problem, solver, status, objective, bound, reason } = data.summary;
  const facts = [
    data.title && problem,
    solver,
    objective !== null && `objective ${number(objective)}`,
    bound !== null && status !== "optimal" && `bound ${number(bound)}`,
    counted(stateCount, "state"),
    counted(edgeCount, "edge"),
    counted(goals.size, goalWord),
    reason,
  ];
  document.title = `Search graph: ${data.title || problem}`;
  byId("problem").textContent = data.title || problem;
  byId("notation").textContent = NOTATION[data.kind] ?? "";
  byId("end-key").hidden = !board;
  byId("outcome").append(element("span", `tag ${status}`, status), dotted(facts));
  byId("ramp").style.background = `linear-gradient(90deg, ${deepest ? SHADES : SHADES[0]})`;
  byId("deepest").textContent = number(deepest);
  byId("goal-word").textContent = goalWord;
  byId("next-goal").textContent = `Next ${goalWord}`;
  byId("next-goal").disabled = !goals.size;
}

function dotted(facts) {
  return facts.filter(Boolean).join(" \u00b7 ");
}

function showState(state, from, select) {
  const turn = states.expanded[state];
  byId("state-title").replaceChildren(
    board ? `Square ${states.text[state]}` : `State ${number(state)}`,
    solutionStep.has(state) ? element("span", "tag solution", "solution") : "",
    goals.has(state) ? element("span", "tag goal", goalWord) : "",
  );
  byId("state-facts").textContent = dotted([
    `depth ${number(states.depth[state])}`,
    `cost ${number(states.cost[state])}`,
    turn ? `expansion ${number(turn)}` : "not expanded",
  ]);
  byId("state").replaceChildren(stateView(state, from));
  byId("back").disabled = previous(state) < 0;
  byId("forward").disabled = following(state) < 0;
  listMoves("moves-in", edgesTo(state), "source", select, "nothing: this is the start");
  listMoves("moves-out", edgesFrom(state), "target", select, turn ? "none" : "not generated");
}

function listMoves(id, listed, far, select, ifEmpty) {
  const items = Array.from(listed.subarray(0, MAX_LISTED), (edge) => {
    const other = edges[far][edge];
    const isIn = far === "source";
    const name = board && isIn ? `${states.text[other]} ${moveName(edge)}` : moveName(edge);
    const note = dotted([
      !board && `${isIn ? "from" : "to"} state ${number(other)}`,
      `cost ${number(edges.weight[edge])}`,
    ]);
    const words = board ? name.replaceAll(") (", ") \u2192 (") : name;
    const mark = isSolutionEdge(edge) ? "solution" : "";
    const button = element("button", mark, element("code", "", words), note);
    button.onclick = () => (isIn ? select(other) : select(other, edges.source[edge]));
    return element("li", "", button);
  });
  if (!listed.length) items.push(element("li", "", ifEmpty));
  if (listed.length > MAX_LISTED) {
    items.push(element("li", "", `and ${number(listed.length - MAX_LISTED)} more`));
  }
  byId(id).replaceChildren(...items);
}

