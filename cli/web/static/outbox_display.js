// Shows what became of the outbox's items: the server's replies, the previews that wait, and what has had no answer.

import { keepingStill, placesOnCards, putOnCard } from "./card_replies.js";
import { boxOf } from "./form_clearing.js";
import { refresh } from "./live_view.js";
import { base } from "./network.js";
import { panel, panelOnShow, panelReply } from "./panel.js";
import { meaningOf } from "./outbox_item.js";

// The players' views have none, and record nothing.
export const dockReply = document.getElementById("reply");
// For each preview on show, the item that it is a preview of.
export const previewed = new Map();

// Where the GM was before going to a reply.
let lastFocus = null;

export function repliesIn(place) {
  return [...(place?.querySelectorAll(":scope > .reply") ?? [])];
}

// Those outside the panel.
export function repliesInView() {
  return [dockReply, ...placesOnCards()].flatMap(repliesIn);
}

function repliesOnShow() {
  return [...repliesInView(), ...repliesIn(panelReply)];
}

// The preview that this button confirms, if it is a Confirm.
export function previewConfirmedBy(button) {
  return button?.matches(".confirm") ? button.closest(".reply") : null;
}

// The replies that an item's own will replace. A preview stays until it is answered, or the very same is asked for again.
export function repliesReplacedBy(item, button) {
  const answered = button?.closest(".reply");
  const isAskedAgain = (earlier) => earlier.meaning === item.meaning && (!item.canRepeat || item.box?.id === "line");
  return repliesOnShow().filter((reply) => reply === answered || !previewed.has(reply) || isAskedAgain(previewed.get(reply)));
}

// A preview from the same box, which has to be answered before this item is sent.
export function previewAheadOf(item, form) {
  if (!item.canRepeat || item.box?.id === "line") return undefined;
  return [...previewed.keys()].find((reply) => previewed.get(reply).origin === form);
}

export function isOnShow(reply) {
  return Boolean(reply?.isConnected);
}

export function remove(replies) {
  for (const reply of replies) {
    if (reply.contains(document.activeElement) && !panel.open) {
      (previewed.get(reply)?.origin.querySelector("input[type=text]") ?? lastFocus)?.focus({ preventScroll: true });
    }
    previewed.delete(reply);
    reply.remove();
  }
}

// The box that a preview came from, which takes whatever is typed while Confirm has the focus.
export function boxBehind(preview) {
  return boxOf(previewed.get(preview)?.origin);
}

// Green would be taken for the next item's. One that asks about a repeat has yet to be read.
export function removeRecorded(next) {
  keepingStill(next.card, () => {
    for (const reply of document.querySelectorAll(".reply.recorded")) {
      if (!reply.querySelector("[data-hit], [data-other]")) reply.remove();
    }
  });
}

// For an item that the server did not read. It is named, since its box may be gone.
export function refusalOf(item, reason) {
  const refusal = fromTemplate("turned-away");
  refusal.querySelector(".problem").textContent = item.about;
  refusal.querySelector(".said").textContent = reason;
  return refusal;
}

export function showReply(reply, item) {
  const inItsPanel = item.panel !== null && item.panel === panelOnShow();
  const confirm = reply.querySelector(".confirm");
  if (confirm?.matches("[form=whole]")) {
    // A form that was opened in a tab of its own is in no panel.
    const formIsOnShow = item.panel === null ? item.origin.isConnected : inItsPanel;
    if (formIsOnShow && meaningOf(item.origin) !== item.meaning) return;
    if (!formIsOnShow) detachFromForm(reply);
  }
  if (inItsPanel) unfold(item.origin, reply.dataset.fields?.split(" ") ?? []);
  const recorded = reply.matches(".recorded");
  // A refusal or a preview that came while this one was on its way has not been seen yet.
  const spent = (old) => item.replaces.includes(old) || old.matches(".answer") || previewed.get(old)?.key === item.key;
  keepingStill(item.card, () => remove(repliesOnShow().filter(spent)));
  if (recorded && inItsPanel) panel.close();
  if (inItsPanel && !recorded) panelReply.append(reply);
  else showInView(item, reply);
  if (reply.parentElement === dockReply) dockReply.scrollTop = dockReply.scrollHeight;
  // Scrolling for what needs no answer would move the button that is about to be pressed again.
  else if (!recorded) reply.scrollIntoView({ block: "nearest" });
  if (!confirm) return;
  previewed.set(reply, item);
  if (!isTypingAfter(item)) confirm.focus({ preventScroll: true });
}

function showInView(item, reply) {
  if (!putOnCard(item.card, reply, dockReply.parentElement.getBoundingClientRect().top)) dockReply.append(reply);
}

// Draws the view again, as it is after an item that was recorded.
export async function showEffectOf(item) {
  await refresh((url) => ["known", "moving"].forEach((part) => url.searchParams.delete(part)));
  askNext(item);
}

// `notesOf(item)` gives what to show beside one that has had no answer.
export function showProgress({ unanswered, reason, onTheirWay, notesOf }) {
  const notice = document.getElementById("unanswered");
  const waiting = document.getElementById("waiting");
  const row = (item) => {
    const listed = document.createElement("li");
    listed.append(item.about, ...notesOf(item));
    return listed;
  };
  const appears = notice.hidden && unanswered.length > 0;
  notice.hidden = !unanswered.length;
  notice.querySelector("ul").replaceChildren(...unanswered.map(row));
  Object.assign(notice.querySelector(".problem"), { textContent: reason, hidden: !reason });
  if (appears && panel.open) notice.scrollIntoView({ block: "nearest" });
  waiting.hidden = !onTheirWay.length;
  waiting.querySelector("span").textContent = onTheirWay.map(({ about }) => about).join("; ");
}

// Only whoever typed it knows whether the same thing again was a second try or a second hit.
export function repeatNotes(item, isAnother) {
  return Array.from({ length: item.repeats }, () => {
    const note = fromTemplate("taken-as-retry");
    note.querySelector(item.isHit ? "[data-other]" : "[data-hit]").remove();
    note.querySelector("button").addEventListener("click", () => {
      note.remove();
      isAnother();
    });
    return note;
  });
}

export function isAnythingTyped() {
  return [...document.querySelectorAll("[data-quick] input[type=text], dialog[open] .whole [name=amount]")].some((box) => box.value);
}

function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

// Its form has gone, so it is confirmed as it stands.
function detachFromForm(preview) {
  const confirm = preview.querySelector(".confirm[form=whole]");
  confirm?.setAttribute("formaction", `${base}/confirm`);
  confirm?.setAttribute("form", "press");
}

// A refusal must not speak of a box that is out of sight.
function unfold(form, names) {
  for (const section of form.querySelectorAll("details")) {
    section.open ||= names.some((name) => section.querySelector(`[name="${name}"]`));
  }
}

// After a rest, or the last answer for one character, the next number that is typed is for the first open question.
function askNext({ origin }) {
  const field = document.activeElement;
  const wasAnswer = origin.matches("[data-asks]") && !origin.isConnected;
  if (panel.open || field.matches("input, .confirm") || !(wasAnswer || origin.dataset.rest)) return;
  document.querySelector("[data-asks] input[type=text]")?.focus();
}

// An Enter that is meant for the next number must not land on Confirm.
function isTypingAfter(item) {
  const field = document.activeElement;
  return field.matches("[data-quick] input") && (field.value !== "" || field.form !== item.origin);
}

// A preview outlives its panel: only Confirm or Cancel ends it.
panelReply.addEventListener("emptying", () => {
  for (const preview of repliesIn(panelReply).filter((reply) => previewed.has(reply))) {
    detachFromForm(preview);
    showInView(previewed.get(preview), preview);
  }
});

// It outlives its card too, as when its character is renamed.
new MutationObserver(() => {
  for (const preview of previewed.keys()) if (!preview.isConnected) dockReply.append(preview);
}).observe(document.getElementById("main"), { childList: true, subtree: true });

document.addEventListener("focusin", ({ target }) => {
  if (!target.closest(".reply, dialog")) lastFocus = target.closest(".menu")?.firstElementChild ?? target;
});
