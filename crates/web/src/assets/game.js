// @ts-check
// Steps through a game. The server has put each position beside its move, so no rules are needed.

/** A swipe is at least this long, in CSS pixels. */
const SWIPE = 30;

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function part(id) {
  const element = document.getElementById(id);
  if (!element) {
    throw new Error(`the page has no ${id}`);
  }
  return element;
}

const [board, list] = [part("board"), part("moves")];
const plies = Array.from(list.querySelectorAll("a"));
const last = plies.length - 1;
let shown = plies.findIndex((ply) => ply.hasAttribute("aria-current"));
let remembering = 0;

/**
 * @param {number} wanted
 * @returns {void}
 */
function show(wanted) {
  plies[shown].removeAttribute("aria-current");
  shown = Math.min(Math.max(wanted, 0), last);
  const ply = plies[shown];
  ply.setAttribute("aria-current", "step");
  const { fen = "", marked = "" } = ply.dataset;
  const ranks = fen.split(" ")[0].replaceAll("/", "");
  const letters = ranks.replace(/\d/g, (count) => "-".repeat(Number(count)));
  for (const [place, square] of Array.from(board.children).entries()) {
    square.querySelector("use")?.setAttribute("href", `#piece-${letters[place]}`);
    square.classList.toggle("marked", marked.split(" ").includes(String(place)));
  }
  board.setAttribute("aria-label", `The position ${fen}`);
  part("fen").textContent = fen;
  part("caption").textContent = ply.title;
  for (const cursor of document.querySelectorAll(".cursor")) {
    for (const end of ["x1", "x2"]) {
      cursor.setAttribute(end, String((1000 * shown) / Math.max(last, 1)));
    }
  }
  // Only the list scrolls, so that the board stays where it is on a phone.
  list.scrollTop = ply.offsetTop - list.clientHeight / 2;
}

/**
 * Shows a ply, and puts it into the address a little later: browsers limit how often that changes.
 * @param {number} wanted
 * @returns {void}
 */
function go(wanted) {
  show(wanted);
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(null, "", `?ply=${shown}`), 300);
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => go(0),
  back: () => go(shown - 1),
  forward: () => go(shown + 1),
  last: () => go(last),
  flip: () => board.classList.toggle("flipped"),
};

/** @type {Record<string, () => void>} */
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  End: actions.last,
  f: actions.flip,
  o: () => document.getElementById("other")?.click(),
};

/**
 * @param {Element} element
 * @param {() => void} action
 * @returns {void}
 */
function onClick(element, action) {
  element.addEventListener("click", (event) => {
    event.preventDefault();
    action();
  });
}

for (const [id, action] of Object.entries(actions)) {
  onClick(part(id), action);
}
for (const [place, ply] of plies.entries()) {
  onClick(ply, () => go(place));
}

document.addEventListener("keydown", (event) => {
  if (Object.hasOwn(keys, event.key) && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    keys[event.key]();
  }
});

// A swipe to the left goes on, as in a book, and so does a tap on the board's right half.
let pressedAt = 0;
board.addEventListener("pointerdown", (event) => {
  pressedAt = event.clientX;
});
board.addEventListener("pointerup", (event) => {
  const { left, width } = board.getBoundingClientRect();
  const swipe = pressedAt - event.clientX;
  const lead = Math.abs(swipe) >= SWIPE ? swipe : event.clientX - left - width / 2;
  if (event.button === 0) {
    go(shown + (lead < 0 ? -1 : 1));
  }
});

for (const plot of document.querySelectorAll("svg")) {
  if (plot.classList.contains("course")) {
    /** @type {(event: MouseEvent) => void} */
    const seek = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      go(Math.round((last * (event.clientX - left)) / width));
    };
    plot.addEventListener("click", seek);
    plot.addEventListener("pointermove", (event) => event.buttons === 1 && seek(event));
  }
}

part("flip").hidden = false;
show(shown);

export {};
