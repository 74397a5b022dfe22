// The recorded graph. States and edges are numbers; state 0 is the start.

const data = JSON.parse(document.getElementById("data").textContent);
const { states, edges, board } = data;
const stateCount = states.depth.length;
const edgeCount = edges.source.length;
const goals = new Set(data.goals);
const goalWord = data.kind === "klondike" ? "win" : "goal";
const solutionStep = new Map(data.solution.map((state, step) => [state, step]));
const parents = Int32Array.from(data.arrivals, (edge) => (edge < 0 ? -1 : edges.source[edge]));
const deepest = states.depth.reduce((a, b) => Math.max(a, b));
const edgesFrom = groupedBy(edges.source);
const edgesTo = groupedBy(edges.target);
const childrenOf = groupedBy(parents);

/** A function from a state to the positions in `owners` that hold it, by a counting sort. */
function groupedBy(owners) {
  const first = new Int32Array(stateCount + 1);
  for (const owner of owners) if (owner >= 0) first[owner + 1]++;
  for (let state = 0; state < stateCount; state++) first[state + 1] += first[state];
  const next = first.slice();
  const members = new Int32Array(owners.length);
  owners.forEach((owner, at) => {
    if (owner >= 0) members[next[owner]++] = at;
  });
  return (state) => members.subarray(first[state], first[state + 1]);
}

function moveName(edge) {
  return data.moveNames[edges.move[edge]];
}

/** The name of the move between two states; "" if there is none. */
function moveBetween(from, to) {
  const edge = edgesTo(to).find((edge) => edges.source[edge] === from);
  return edge === undefined ? "" : moveName(edge);
}

function isSolutionEdge(edge) {
  return data.solution[solutionStep.get(edges.source[edge]) + 1] === edges.target[edge];
}

/** The state before this one: on the solution if it lies there, otherwise in the search tree. */
function previous(state) {
  return solutionStep.get(state) ? data.solution[solutionStep.get(state) - 1] : parents[state];
}

/** The state after this one, on the solution or else its first child; -1 if there is none. */
function following(state) {
  return data.solution[solutionStep.get(state) + 1] ?? childrenOf(state)[0] ?? -1;
}

function pathTo(state) {
  const path = [];
  for (; state >= 0; state = previous(state)) path.push(state);
  return path.reverse();
}

function number(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 6 });
}

function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

