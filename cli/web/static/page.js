// Every link and form works without the script. It saves page loads, and keeps the page in step with the game.

import "./panel_history.js";
import "./group_hit_bar.js";
import "./list_search.js";
import "./copy_button.js";
import "./file_box.js";
import { isSecondHalf } from "./double_clicks.js";
import { follow, refresh } from "./live_view.js";
import { base } from "./network.js";
import { dismiss, giveUp, submit, tryAgain } from "./outbox_queue.js";
import { closeMenus, openPanel, panel, panelReply } from "./panel.js";
import { boxBehind, previewed, repliesIn, repliesInView } from "./outbox_display.js";
import { fieldsOf } from "./outbox_item.js";

const PLAYED_LINES_KEPT = 100;

const line = document.getElementById("line");

function edited(input) {
  const replies = panel.contains(input) ? repliesIn(panelReply) : repliesInView();
  // These were made from what the form held before.
  dismiss(replies.filter((reply) => previewed.get(reply)?.origin === input.form));
  for (const reply of replies) if (!previewed.has(reply)) reply.querySelector(".remedies")?.remove();
  if (input.matches(".boxes > :last-child") && input.value) input.after(Object.assign(input.cloneNode(), { value: "" }));
  if (input.name === "kind" && input.value) showTermsOf(input.value, input.form);
}

// What is filled in stays in sight, since it would be recorded.
function showTermsOf(rest, form) {
  for (const field of form.querySelectorAll("[data-rests]")) {
    const isFilled = [...field.querySelectorAll("input")].some((box) => box.checked || (box.type === "text" && box.value));
    field.hidden = !isFilled && !field.dataset.rests.split(" ").includes(rest);
    field.disabled = field.hidden;
  }
}

// The whole party, or some of them by name.
function ticked(box) {
  const others = box.matches("[data-alone]") ? ":not([data-alone])" : "[data-alone]";
  for (const other of box.closest(".chips").querySelectorAll(`[name="${box.name}"]${others}`)) other.checked = false;
}

// A form that only asks leads to a panel, or to the same view with another address.
function inquire(form, submitter) {
  const url = new URL(submitter?.getAttribute("formaction") ?? form.getAttribute("action"), location.href);
  url.search = new URLSearchParams([...fieldsOf(form, submitter)].filter(([, value]) => value));
  if (url.pathname.startsWith(`${base}/panel/`)) openPanel(url.href);
  else if (url.pathname === location.pathname) step(url);
  else return false;
  closeMenus();
  return true;
}

// Goes to another address of this view. With `only`, that part of the address is taken, and the rest stays.
function step(wanted, only = "") {
  if (panel.open) panel.close();
  refresh((url) => (only ? url.searchParams.set(only, wanted.searchParams.get(only)) : (url.href = wanted.href)));
}

const played = [];
let playedIndex = 0;

function rememberLine() {
  if (line.value && line.value !== played.at(-1)) played.push(line.value);
  if (played.length > PLAYED_LINES_KEPT) played.shift();
  playedIndex = played.length;
}

line?.addEventListener("keydown", (event) => {
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!direction) return;
  event.preventDefault();
  playedIndex = Math.max(0, Math.min(played.length, playedIndex + direction));
  line.value = played[playedIndex] ?? "";
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  closeMenus(event.target);
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // The second half of a double click would land on whatever the first has brought up.
  if (isSecondHalf(event) && !control.matches("[data-step]")) return event.preventDefault();
  const href = control.getAttribute("href") ?? "";
  if (control.matches("[data-try-again]")) {
    tryAgain();
  } else if (control.matches("[data-give-up]")) {
    giveUp();
  } else if (control.matches("[data-dismiss]")) {
    event.preventDefault();
    const reply = control.closest(".reply");
    if (reply && (panelReply.contains(reply) || repliesInView().includes(reply))) dismiss([reply]);
    else if (panel.open) panel.close();
    else location.assign(href);
  } else if (control.matches("[data-step]")) {
    event.preventDefault();
    step(new URL(control.href), control.dataset.step);
  } else if (href.startsWith(`${base}/panel/`)) {
    event.preventDefault();
    openPanel(href);
  }
});

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("method") !== "post") {
    if (inquire(event.target, event.submitter)) event.preventDefault();
    return;
  }
  event.preventDefault();
  closeMenus();
  if (event.target === line?.form) rememberLine();
  submit(event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches(".chips [type=checkbox]:checked")) ticked(target);
  if (target.closest(".whole")) edited(target);
});

document.addEventListener("keydown", (event) => {
  // An Enter that is held down would go on to confirm a preview that nobody has read.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  if (panel.open) return;
  const field = event.target;
  if (event.key === "Escape") {
    // It cancels a preview only from inside, and not in passing as it closes a menu.
    dismiss(repliesInView().filter((reply) => !previewed.has(reply) || reply.contains(field)));
    closeMenus();
  } else if (event.key === "/" && line && !field.matches("input[type=text]")) {
    event.preventDefault();
    line.focus({ preventScroll: true });
  } else if (field.matches(".confirm") && /^\S$/u.test(event.key)) {
    boxBehind(field.closest(".reply"))?.focus({ preventScroll: true });
  }
});

document.documentElement.classList.add("scripted");
if ("live" in document.body.dataset) follow();
