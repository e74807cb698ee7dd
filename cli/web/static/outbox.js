// Sends what the GM submits: one at a time, in order, and so that nothing is lost or recorded twice.
//
// Each thing that the GM means to record has a key, which the server records at most once. The key stays the same
// through a preview and its Confirm, and through every further try at something that had no answer, even after a reload.

import { boxOf, empty, filledIn, giveBack } from "./clearing.js";
import { refresh } from "./live.js";
import { askForFragment, base } from "./network.js";
import { panel, panelOnShow, panelReply } from "./panel.js";

const UPLOAD_SECONDS = 120;
// These say how a form is sent, and nothing of what it records.
const MANNER = ["once", "preview", "ticket"];
const STORED_AS = `outbox ${base}`;

const dockReply = document.getElementById("reply");

let sending = null;
let queue = [];
let unanswered = [];
// Those whose notice was closed. Until something else is recorded, the same thing again is still a second try.
let givenUp = [];
// Those that are recorded, while the view still has their buttons as they were before.
const undrawn = new Set();
// For each preview on show, what it is a preview of.
const previewed = new Map();
// Where the GM was before going to a reply.
let lastFocus = null;

export function submit(form, submitter) {
  const item = itemOf(form, submitter);
  if (!item.canRepeat && isUnderWay(item)) return;
  const preview = submitter?.matches(".confirm") && submitter.closest(".reply");
  const same = previewed.get(preview) ?? [...unanswered, ...givenUp].find((other) => other.meaning === item.meaning);
  if (same) Object.assign(item, { key: same.key, repeats: same.repeats + (preview || form.matches(".whole") ? 0 : 1) });
  if (preview && same) Object.assign(item, { meaning: same.meaning, about: same.about, origin: same.origin, confirms: same });
  item.emptied = empty(form);
  item.replaces = [...repliesIn(dockReply), ...repliesIn(panelReply)].filter((reply) => reply === preview || !awaitsAnswer(reply));
  if (item.canRepeat && item.box?.id !== "line") item.behind = [...previewed].find(([, of]) => of.origin === form)?.[0];
  enqueue(preview ? [item] : afterTheUnanswered(item), Boolean(preview));
}

// They came first, so they are tried again first. One that is entered again keeps its place.
function afterTheUnanswered(item) {
  const items = unanswered.map((other) => (other.key === item.key ? item : other));
  return items.includes(item) ? items : [...items, item];
}

export function tryAgain() {
  enqueue(unanswered, true);
}

export function giveUp() {
  givenUp.push(...unanswered);
  unanswered = [];
  showProgress();
}

export function dismiss(replies) {
  for (const reply of replies) {
    if (reply.contains(document.activeElement) && !panel.open) {
      (previewed.get(reply)?.origin.querySelector("input[type=text]") ?? lastFocus)?.focus({ preventScroll: true });
    }
    previewed.delete(reply);
    reply.remove();
  }
  drain();
}

// The box that a preview came from, which takes whatever is typed while Confirm has the focus.
export function boxBehind(preview) {
  return boxOf(previewed.get(preview)?.origin);
}

export function repliesIn(place) {
  return [...(place?.querySelectorAll(":scope > .reply") ?? [])];
}

function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function isUnderWay({ source, meaning }) {
  const isSent = [sending, ...queue].some((other) => other?.source === source);
  return isSent || [...undrawn].some((other) => other.source === source && other.meaning === meaning);
}

function itemOf(form, submitter) {
  const fields = new FormData(form, submitter);
  const box = boxOf(form);
  const heals = box?.name === "amount" && box.value.trim().startsWith("+");
  const button = heals ? form.querySelector("[value=heal]") : submitter;
  const doing = box?.id === "line" || form.matches(".whole") ? "" : (button?.getAttribute("aria-label") ?? button?.textContent);
  return {
    key: newKey(),
    url: submitter?.getAttribute("formaction") ?? form.getAttribute("action"),
    body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields),
    meaning: meaningOf(form, button),
    about: [form.dataset.about, doing, box?.value, detailsOf(form)].filter(Boolean).join(" "),
    source: form.matches(".whole") ? form : (submitter ?? form),
    // What is emptied as it is sent is free at once for the next.
    canRepeat: form.matches("[data-repeats]") || filledIn(form).length > 0,
    isHit: button?.value === "damage",
    // How often it was entered again while it had no answer.
    repeats: 0,
    origin: form,
    panel: panelOnShow(),
    box,
  };
}

// The form no longer shows these once it is sent.
function detailsOf(form) {
  const told = (control) => {
    const label = control.getAttribute("aria-label");
    if (control.type === "text") return `${label} ${control.value}`;
    return control.selectedOptions?.[0].text ?? label ?? control.value;
  };
  const details = filledIn(form).filter((control) => control !== boxOf(form) && !control.dataset.standsFor);
  return details.length ? `(${details.map(told).join(", ")})` : "";
}

function meaningOf(form, submitter) {
  const fields = [...new FormData(form, submitter)].filter(([name]) => !MANNER.includes(name));
  const told = ([name, value]) => {
    if (value instanceof File) return [name, value.name, value.size, value.lastModified];
    // In a card's box, a plus only says which button is meant.
    return [name, name === "amount" ? value.trim().replace(/^\+/, "") : value.trim()];
  };
  return JSON.stringify(fields.map(told));
}

// A preview that the GM did not ask for holds a number that would otherwise be lost, so it stays until it is answered.
function awaitsAnswer(reply) {
  const item = previewed.get(reply);
  return item?.origin.matches("[data-quick]") && (item.wasUnconfirmed || reply.querySelector(".problem"));
}

function enqueue(items, first) {
  const keys = items.map((item) => item.key);
  queue = first ? [...items, ...queue] : [...queue, ...items];
  unanswered = unanswered.filter((item) => !keys.includes(item.key));
  givenUp = givenUp.filter((item) => !keys.includes(item.key));
  drain();
}

async function drain() {
  const item = !sending && queue.find((each) => !each.behind?.isConnected);
  if (!item) return showProgress();
  queue = queue.filter((each) => each !== item);
  sending = item;
  // From here on, green would be taken for this one's. One that asks about a repeat has yet to be read.
  for (const reply of document.querySelectorAll(".reply.recorded")) {
    if (!reply.querySelector("[data-hit], [data-other]")) reply.remove();
  }
  showProgress();
  const reply = await replyTo(item);
  if (reply) show(reply, item);
  else hold(item);
  sending = null;
  drain();
}

// Returns null if it is not known what became of it.
async function replyTo({ url, body, key }) {
  const seconds = body instanceof FormData ? UPLOAD_SECONDS : undefined;
  const answer = await askForFragment(url, { method: "POST", body, seconds, headers: { "Idempotency-Key": key } });
  const reply = answer?.content.querySelector(".reply");
  if (reply || !answer || answer.ok || answer.status >= 500) return reply;
  const refusal = document.getElementById("turned-away").content.firstElementChild.cloneNode(true);
  refusal.querySelector(".said").textContent = (answer.content.querySelector(".problem") ?? answer.content).textContent;
  return refusal;
}

// What was typed after it is held back too, so that a further try keeps their order.
function hold(item) {
  unanswered.push(item, ...queue);
  queue = [];
  showProgress();
  if (panel.open) document.getElementById("unanswered").scrollIntoView({ block: "nearest" });
}

function show(reply, item) {
  if (reply.matches(".refused") && item.confirms?.origin.matches("[data-quick]")) return showAgain(item.confirms);
  const inItsPanel = item.panel !== null && item.panel === panelOnShow();
  const confirm = reply.querySelector(".confirm");
  if (confirm?.matches("[form=whole]")) {
    // A form that was opened in a tab of its own is in no panel.
    const formIsOnShow = item.panel === null ? item.origin.isConnected : inItsPanel;
    if (formIsOnShow && meaningOf(item.origin) !== item.meaning) return;
    // Its form has gone, so it is confirmed as it stands.
    if (!formIsOnShow) Object.assign(confirm, { formAction: `${base}/confirm` }).setAttribute("form", "press");
  }
  if (reply.matches(".refused")) {
    if (!queue.some((other) => other.origin === item.origin)) giveBack(item.origin, item.emptied);
    // It may have been pressed on a view that was out of date.
    refresh();
  }
  if (inItsPanel) unfold(item.origin, reply.dataset.fields?.split(" ") ?? []);
  const recorded = reply.matches(".recorded");
  if (recorded && inItsPanel) panel.close();
  const place = inItsPanel && !recorded ? panelReply : dockReply;
  // A refusal or a preview that came while this one was on its way has not been seen yet.
  const spent = (old) => item.replaces.includes(old) || old.matches(".answer") || previewed.get(old)?.key === item.key;
  dismiss([...repliesIn(dockReply), ...repliesIn(panelReply)].filter(spent));
  if (recorded) reply.append(...repeatNotes(item));
  place.append(reply);
  if (place === panelReply) reply.scrollIntoView({ block: "nearest" });
  else place.scrollTop = place.scrollHeight;
  if (confirm) {
    previewed.set(reply, item);
    for (const next of queue) if (next.canRepeat && next.origin === item.origin) next.behind = reply;
    if (!isTypingAfter(item)) confirm.focus({ preventScroll: true });
  } else if (recorded) {
    givenUp = [];
    // From here on, the GM wants to see what the entry did.
    const spentParts = item.origin.matches("[data-settles]") ? ["account", "extend"] : ["known"];
    undrawn.add(item);
    refresh((url) => spentParts.forEach((part) => url.searchParams.delete(part))).then(() => {
      undrawn.delete(item);
      askNext(item);
    });
  }
}

// A restart forgets a preview, and the box that it came from no longer holds its number.
function showAgain(item) {
  if (item.confirms) return showAgain(item.confirms);
  item.body.set("preview", "yes");
  queue.unshift(Object.assign(item, { wasUnconfirmed: true }));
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

function showProgress() {
  const notice = document.getElementById("unanswered");
  const waiting = document.getElementById("waiting");
  if (!notice) return;
  notice.hidden = !unanswered.length;
  const row = (item) => {
    const listed = document.createElement("li");
    listed.append(item.about, ...repeatNotes(item));
    return listed;
  };
  notice.querySelector("ul").replaceChildren(...unanswered.map(row));
  const onTheirWay = [sending, ...queue].filter(Boolean);
  waiting.hidden = !onTheirWay.length;
  waiting.querySelector("span").textContent = onTheirWay.map(({ about }) => about).join("; ");
  store([...unconfirmed(), ...unanswered, ...onTheirWay].filter(isFirstWithItsKey));
}

// The numbers that only a preview still holds.
function unconfirmed() {
  return [...previewed].filter(([reply]) => awaitsAnswer(reply)).map(([, item]) => item);
}

function isFirstWithItsKey(item, index, items) {
  return items.findIndex((other) => other.key === item.key) === index;
}

// Only whoever typed it knows whether the same thing again was a second try or a second hit.
function repeatNotes(item) {
  return Array.from({ length: item.repeats }, () => {
    const note = document.getElementById("taken-as-retry").content.firstElementChild.cloneNode(true);
    note.querySelector(item.isHit ? "[data-other]" : "[data-hit]").remove();
    note.querySelector("button").addEventListener("click", () => {
      item.repeats -= 1;
      note.remove();
      unanswered.push({ ...item, key: newKey(), repeats: 0, emptied: [] });
      tryAgain();
    });
    return note;
  });
}

// A file cannot be stored, so an upload keeps only its key, for when the same file is chosen again.
function store(open) {
  const isUpload = ({ body }) => body instanceof FormData;
  const kept = ({ key, meaning, repeats }) => ({ key, meaning, repeats });
  const waits = (item) => ({ wasUnconfirmed: item.wasUnconfirmed || unconfirmed().includes(item), wasBehind: Boolean(item.behind?.isConnected || (item.wasBehind && sending?.wasUnconfirmed)) });
  const whole = (item) => ({ ...kept(item), ...waits(item), url: item.url, body: `${item.body}`, about: item.about, isHit: item.isHit });
  const stored = { open: open.filter((item) => !isUpload(item)).map(whole), closed: [...givenUp, ...open.filter(isUpload)].map(kept) };
  withStorage((storage) => storage.setItem(STORED_AS, JSON.stringify(stored)));
}

// A preview is shown again, with what waited behind it. The others are listed and not sent: once they were settled,
// typing one again would record it a second time.
function restore() {
  const stored = withStorage((storage) => JSON.parse(storage.getItem(STORED_AS)));
  if (!stored) return;
  // As if from one box, so that each waits behind the preview of another.
  const origin = document.createElement("form");
  origin.dataset.quick = "";
  const formless = { origin, canRepeat: true, panel: null, replaces: [], emptied: [] };
  const items = stored.open.map((item) => ({ ...item, ...formless, body: new URLSearchParams(item.body) }));
  const waited = (item) => item.wasUnconfirmed || item.wasBehind;
  for (const item of items) if (item.wasUnconfirmed) item.body.set("preview", "yes");
  for (const reply of previewed.keys()) reply.remove();
  previewed.clear();
  unanswered = items.filter((item) => !waited(item));
  queue = items.filter(waited);
  givenUp = stored.closed;
  drain();
}

// A browser may forbid storage, and the page must still record.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

restore();
window.addEventListener("pageshow", ({ persisted }) => persisted && restore());

document.addEventListener("focusin", ({ target }) => {
  if (!target.closest(".reply, dialog")) lastFocus = target.closest(".menu")?.firstElementChild ?? target;
});

window.addEventListener("beforeunload", (event) => {
  if (queue.length || unanswered.length) event.preventDefault();
});
