// A Klondike table as cards, from its text: three named rows, then the piles in columns.

const SUITS = { C: "\u2663", D: "\u2666", H: "\u2665", S: "\u2660" };
const CARD = /(<?)([2-9TJQKA])([CDHS])>?/g;
const PILE_COLUMNS = 5; // characters

/** The card that `move` moved, if any, stands out. */
function tableView(text, move) {
  const [foundations, stock, waste, , ...rows] = text.split("\n");
  const cardsIn = (line, isDown) =>
    Array.from(line.matchAll(CARD), ([, bracket, rank, suit]) => {
      const marks = [
        "card",
        "DH".includes(suit) && "red",
        (bracket || isDown) && "down",
        move.startsWith(`${rank}${suit}:`) && "moved",
      ];
      const face = (rank === "T" ? "10" : rank) + SUITS[suit];
      return element("span", marks.filter(Boolean).join(" "), face);
    });
  const orGap = (cards, sign = "") => (cards.length ? cards : [element("span", "card gap", sign)]);
  const homes = Object.entries(SUITS).flatMap(([suit, sign]) =>
    orGap(cardsIn(foundations.split(" ").find((word) => word[1] === suit) ?? ""), sign),
  );
  const piles = Array.from("1234567", (name, at) => {
    const cells = rows.map((row) => row.slice(at * PILE_COLUMNS, (at + 1) * PILE_COLUMNS));
    return element("div", "pile", element("small", "", name), ...orGap(cardsIn(cells.join(" "))));
  });
  const row = (caption, cards) => [element("small", "", caption), element("div", "row", ...cards)];
  return element(
    "div",
    "table",
    move ? element("small", "after", `After ${move}`) : "",
    ...row("Foundations", homes),
    ...row("Stock, next card first", orGap(cardsIn(stock, true))),
    ...row("Waste, top card last", orGap(cardsIn(waste))),
    element("div", "piles", ...piles),
  );
}

