// History: goes to the row that is asked for, follows the sheets' boxes, and lets the arrow keys walk the table.

import "./history_moving.js";
import { refresh } from "./live_view.js";

const story = () => document.getElementById("story");

let shown = null;
let drafted = null;
let versions = null;
let lifted = null;

// The end of the story is what a GM comes for, unless the address names a row.
function goToWhatIsNew() {
  const bar = document.getElementById("draft-bar");
  const [wasShown, wasDrafted, hadVersions, wasLifted] = [shown, drafted, versions, lifted];
  versions = document.querySelectorAll("#story .version").length;
  lifted = document.querySelector("#story .lifted");
  shown = story()?.dataset.show;
  drafted = bar?.querySelectorAll("li").length ?? 0;
  if (lifted && !wasLifted) {
    lifted.scrollIntoView({ block: "nearest" });
  } else if (shown !== wasShown && shown !== "0") {
    const row = story()?.querySelector(".shown");
    row?.scrollIntoView({ block: "center" });
    if (wasShown !== null && !document.activeElement.matches("input")) row?.querySelector(".title").focus({ preventScroll: true });
  } else if (wasShown === null || versions > hadVersions) {
    scrollTo(0, document.body.scrollHeight);
  } else if (drafted > wasDrafted && versions) {
    // The versions are being compared, and they stand under today's row.
    scrollTo(0, document.body.scrollHeight);
  } else if (drafted > wasDrafted) {
    // The button that was pressed may be gone, and the keyboard would start again from the top.
    const entry = new URL(bar.querySelector("li:last-child a").href).searchParams.get("show");
    const title = document.querySelector(`#e${entry} .title`);
    title?.scrollIntoView({ block: "nearest" });
    if (!document.activeElement.closest("main, .dock")) title?.focus({ preventScroll: true });
  }
}

// What sticks to the window's edges must not cover the row that has the focus.
function makeRoom() {
  for (const [name, selector] of Object.entries({ "--bar": ".history-bar", "--dock": ".dock", "--draft": ".draft-bar" })) {
    document.documentElement.style.setProperty(name, `${document.querySelector(selector)?.offsetHeight ?? 0}px`);
  }
}

// The explanation of a number leads here with what the player's sheet says.
function findCauseIfAsked() {
  const button = document.querySelector("[data-press-at-once]");
  if (!button) return;
  button.removeAttribute("data-press-at-once");
  refresh(({ searchParams }) => searchParams.delete("cause"));
  button.click();
}

function compareWith({ name, value }) {
  refresh(({ searchParams }) => (value ? searchParams.set(name, value) : searchParams.delete(name)));
}

document.addEventListener("redrawn", () => {
  makeRoom();
  goToWhatIsNew();
  findCauseIfAsked();
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[form=sheets]")) compareWith(target);
  else if (target.matches("[data-then-amount]:checked")) target.form.elements.amount.focus();
});

document.addEventListener("keydown", (event) => {
  const cell = event.target.closest("#story :is(th, td)");
  const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (!cell || across === undefined || event.altKey || event.target.matches("input")) return;
  const stopsIn = (part) => [...(part?.querySelectorAll("a, button") ?? [])].filter((stop) => stop.offsetParent);
  let next;
  if (across) {
    const stops = stopsIn(cell.parentElement);
    next = stops[stops.indexOf(event.target) + across];
  } else {
    const rows = [...story().rows];
    for (let index = rows.indexOf(cell.parentElement) + down; rows[index] && !next; index += down) {
      next = stopsIn(rows[index].cells[cell.cellIndex])[0];
    }
  }
  event.preventDefault();
  next?.focus();
});

const dock = document.querySelector(".dock");
if (dock) new ResizeObserver(makeRoom).observe(dock);
window.addEventListener("resize", makeRoom);
makeRoom();
goToWhatIsNew();
findCauseIfAsked();
// These were typed before the script had loaded.
for (const box of document.querySelectorAll("input[form=sheets]")) if (box.value !== box.defaultValue) compareWith(box);
