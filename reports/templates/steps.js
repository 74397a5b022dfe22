"use strict";
const $ = (id) => document.getElementById(id);
const film = JSON.parse($("film").textContent);
const last = film.frames.length - 1;
let at = 0, timer = null;

function groups(numbers, size) {
  return Array.from({ length: numbers.length / size }, (_, k) => numbers.slice(k * size, (k + 1) * size));
}

function placed(tag, x, y) {
  const element = document.createElementNS($("chart").namespaceURI, tag);
  element.setAttribute("x", x);
  element.setAttribute("y", y);
  return element;
}

function piece([row, column]) {
  const copy = placed("use", column, row);
  copy.setAttribute("href", "#piece");
  return copy;
}

function label(x, y, words, anchor) {
  const text = placed("text", x, y);
  text.style.textAnchor = anchor;
  text.textContent = words;
  return text;
}

// The chart's corners, and each step's place in it. A step without a cost has none.
const costs = film.curve.map(([, cost]) => cost).filter((cost) => cost !== null);
const [low, high] = costs.length ? [Math.min(...costs), Math.max(...costs)] : [0, 0];
const steps = film.curve.at(-1)[0];
const written = (number) => number.toLocaleString("en");
const left = 14 + 7 * Math.max(written(low).length, written(high).length);
const [right, top_, bottom] = [352, 10, 172];
const across = (number) => left + (right - left) * number / (steps || 1);
const up = (cost) => bottom - (bottom - top_) * (cost - low) / (high - low || 1);
const points = film.curve.map(([number, cost]) => cost === null ? null : [across(number), up(cost)]);
const curve = (some) => some.map((point, k) => point ? (some[k - 1] ? "L" : "M") + point : "").join("");

function drawChart() {
  $("axes").setAttribute("d", `M${left - 5},${top_}V${bottom + 5}H${right}`);
  $("curve").setAttribute("d", curve(points));
  for (const cost of new Set(costs.length ? [low, high] : [])) {
    $("ticks").append(label(left - 9, up(cost) + 4, written(cost), "end"));
  }
  for (const number of new Set([0, Math.floor(steps / 2), steps])) {
    const anchor = number && number === steps ? "end" : "middle";
    $("ticks").append(label(across(number), bottom + 20, written(number), anchor));
  }
}

function drawBoard(frame) {
  const squares = (numbers) => groups(numbers, 2).map(([r, c]) => `M${c - 0.5},${r - 0.5}h1v1h-1z`).join("");
  const lines = (numbers) => groups(numbers, 4).map((ends) => "M" + ends).join("");
  $("expanded").setAttribute("d", squares(film.expanded.slice(0, 2 * frame.expanded)));
  $("wrong").setAttribute("d", squares(frame.wrong));
  $("route").setAttribute("d", lines(frame.route));
  $("attacks").setAttribute("d", lines(frame.attacks));
  $("pieces").replaceChildren(...groups(frame.pieces, 2).map(piece));
}

function show(index) {
  at = Math.min(Math.max(index, 0), last);
  const frame = film.frames[at], point = points[at];
  if ($("board")) drawBoard(frame);
  else $("text").textContent = frame.text;
  $("caption").textContent = frame.caption;
  $("note").textContent = frame.note;
  $("outcome").textContent = at === last ? film.outcome : "";
  $("slider").value = at;
  $("slider").setAttribute("aria-valuetext", frame.caption);
  $("past").setAttribute("d", curve(points.slice(0, at + 1)));
  $("dot").style.display = point ? "" : "none";
  if (point) ["cx", "cy"].forEach((name, k) => $("dot").setAttribute(name, point[k]));
  // A button that is really disabled would swallow the keys while it has the focus.
  $("back").setAttribute("aria-disabled", at === 0);
  $("next").setAttribute("aria-disabled", at === last);
}

function pause() {
  clearTimeout(timer);
  timer = null;
  $("play").textContent = "Play";
}

function play() {
  if (at === last) return pause();
  $("play").textContent = "Pause";
  timer = setTimeout(() => { show(at + 1); play(); }, 1000 / $("speed").value);
}

function toggle() {
  if (timer) return pause();
  if (at === last) show(0);
  play();
}

function go(index) {
  pause();
  show(index);
}

$("play").onclick = toggle;
$("back").onclick = () => go(at - 1);
$("next").onclick = () => go(at + 1);
$("slider").oninput = () => go(Number($("slider").value));
$("chart").onclick = (event) => {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform($("chart").getScreenCTM().inverse());
  const away = film.curve.map(([number]) => Math.abs(across(number) - x));
  go(away.indexOf(Math.min(...away)));
};
document.onkeydown = (event) => {
  const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === $("speed")) return;
  if (target !== undefined) go(target);
  else if (event.key === " " && event.target.tagName !== "BUTTON") toggle();
  else return;
  event.preventDefault();
};

drawChart();
show(0);
