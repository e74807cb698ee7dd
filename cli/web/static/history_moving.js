// Moves a line of History into the draft: dragged by its Move with a mouse or a finger, or with Alt and an arrow.

const DRAG_PIXELS = 6;
const SCROLL_EDGE_PIXELS = 70;
const SCROLL_PIXELS = 12;

let drag = null;
let hasDragged = false;

// The line, and the rows of it if it is unfolded.
function rowsOf(line) {
  const rows = [line];
  while (line.matches(".part") && rows.at(-1).nextElementSibling?.matches(".inner")) rows.push(rows.at(-1).nextElementSibling);
  return rows;
}

// The rows after which the line can go. `here` counts those above it, the last of which it follows already.
function placesFor(line) {
  const own = rowsOf(line);
  const entries = line.dataset.entries.split(",");
  const rows = [...document.querySelectorAll("#story [data-after]")].filter((row) => !own.includes(row) && !entries.includes(row.dataset.after));
  const here = rows.filter((row) => row.compareDocumentPosition(line) & Node.DOCUMENT_POSITION_FOLLOWING).length;
  return { rows, here };
}

function move(line, above) {
  const button = document.getElementById("drop");
  button.value = `${line.dataset.entries} ${above.dataset.after}`;
  button.click();
}

function pointAt(y) {
  const distance = (row) => Math.abs(row.getBoundingClientRect().bottom - y);
  const nearest = drag.places.rows.reduce((best, row) => (distance(row) < distance(best) ? row : best), drag.places.rows[0]);
  drag.above?.classList.remove("drop-below");
  drag.above = nearest;
  nearest?.classList.add("drop-below");
}

function scrollWhileAtAnEdge() {
  if (!drag) return;
  const floor = document.querySelector(".draft-bar, .dock").getBoundingClientRect().top;
  const direction = drag.y < SCROLL_EDGE_PIXELS ? -1 : drag.y > floor ? 1 : 0;
  if (direction) {
    scrollBy(0, direction * SCROLL_PIXELS);
    pointAt(drag.y);
  }
  requestAnimationFrame(scrollWhileAtAnEdge);
}

function endDrag() {
  for (const row of document.querySelectorAll(".drop-below, .dragged")) row.classList.remove("drop-below", "dragged");
  drag = null;
}

document.addEventListener("pointerdown", (event) => {
  const handle = event.target.closest("#story .handle");
  hasDragged = false;
  if (!handle || event.button) return;
  const line = handle.closest("tr");
  drag = { line, places: placesFor(line), startY: event.clientY, y: event.clientY, above: null };
  handle.setPointerCapture(event.pointerId);
});

document.addEventListener("pointermove", ({ clientY }) => {
  if (!drag || (!hasDragged && Math.abs(clientY - drag.startY) < DRAG_PIXELS)) return;
  drag.y = clientY;
  if (!hasDragged) scrollWhileAtAnEdge();
  hasDragged = true;
  for (const row of rowsOf(drag.line)) row.classList.add("dragged");
  pointAt(clientY);
});

document.addEventListener("pointerup", () => {
  const { line, above, places } = drag ?? {};
  endDrag();
  if (above && above !== places.rows[places.here - 1]) move(line, above);
});

document.addEventListener("pointercancel", endDrag);

// The end of a drag is no click on Move.
document.addEventListener(
  "click",
  (event) => {
    if (!hasDragged || !event.detail || !event.target.closest(".handle")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    endDrag();
    document.querySelector("#moving-bar a")?.click();
  }
  const line = event.target.closest("#story [data-entries]");
  if (!line || !event.altKey || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  const { rows, here } = placesFor(line);
  const above = rows[event.key === "ArrowUp" ? here - 2 : here];
  if (above) move(line, above);
});
