// The queue of what is submitted: sent one at a time, in order, and so that nothing is lost or recorded twice.
//
// Each thing that someone means to record has a key, which the server records at most once. The key stays the same
// through a preview and its Confirm, and through every further try from any tab. So two tabs may both send an item.
//
// The files beside this one read an item from its form, send it, store it, and display what became of it.

import { empty, giveBack } from "./form_clearing.js";
import { refresh } from "./live_view.js";
import { base } from "./network.js";
import * as display from "./outbox_display.js";
import { load, onChangeElsewhere, store } from "./outbox_storage.js";
import { isUpload, itemOf, newKey } from "./outbox_item.js";
import { isServerBack, send } from "./outbox_transport.js";

const RETRY_MILLISECONDS = 2000;
// What is older belongs to another evening, and the GM may have entered it since.
const EVENING_MILLISECONDS = 12 * 60 * 60 * 1000;

const { previewed } = display;

let sending = null;
let queue = [];
let unanswered = [];
// Why the server could not take them, if it said.
let reason = "";
// Those that are no longer listed. Until something else is recorded, the same thing again is still a second try.
let closed = [];
// Those that are recorded, while the view still has their buttons as they were before.
const undrawn = new Set();
let lastEntered = 0;

export function submit(form, submitter) {
  followOtherTabs();
  const item = itemOf(form, submitter);
  if (!item.canRepeat && isUnderWay(item)) return;
  // The stored order is that of these times, so no two may be equal.
  item.entered = lastEntered = Math.max(item.entered, lastEntered + 1);
  const preview = display.previewConfirmedBy(submitter);
  const earlier = previewed.get(preview) ?? [...unanswered, ...closed].find((other) => other.meaning === item.meaning);
  if (earlier) continueFrom(earlier, item, Boolean(preview));
  item.emptied = empty(form);
  item.replaces = display.repliesReplacedBy(item, submitter);
  item.behind = display.previewAheadOf(item, form);
  enqueue(preview ? [item] : afterTheUnanswered(item), Boolean(preview));
}

export function tryAgain() {
  for (const item of unanswered) item.wentByItself = false;
  enqueue(unanswered, true);
}

export function giveUp() {
  closed.push(...unanswered);
  unanswered = [];
  update();
}

export function dismiss(replies) {
  display.remove(replies);
  drain();
}

// A Confirm, or the same thing entered again, takes over the earlier item's key.
function continueFrom(earlier, item, isConfirm) {
  const mayBeAnother = !isConfirm && !item.isWholeForm;
  item.key = earlier.key;
  item.entered = earlier.entered;
  item.repeats = earlier.repeats + (mayBeAnother ? 1 : 0);
  if (!isConfirm) return;
  item.meaning = earlier.meaning;
  item.about = earlier.about;
  item.origin = earlier.origin;
  item.confirms = earlier.confirms ?? earlier;
}

// The unanswered items came first, so they are tried again first. One that is entered again keeps its place.
function afterTheUnanswered(item) {
  const items = unanswered.map((other) => (other.key === item.key ? item : other));
  return items.includes(item) ? items : [...items, item];
}

function isUnderWay({ source, meaning }) {
  const isSent = [sending, ...queue].some((other) => other?.source === source);
  return isSent || [...undrawn].some((other) => other.source === source && other.meaning === meaning);
}

function isOfTonight({ entered }) {
  return Date.now() - entered < EVENING_MILLISECONDS;
}

function enqueue(items, first) {
  const keys = items.map((item) => item.key);
  queue = first ? [...items, ...queue] : [...queue, ...items];
  unanswered = unanswered.filter((item) => !keys.includes(item.key));
  closed = closed.filter((item) => !keys.includes(item.key));
  drain();
}

async function drain() {
  const item = !sending && queue.find((each) => !display.isOnShow(each.behind));
  if (!item) return update();
  queue = queue.filter((each) => each !== item);
  sending = item;
  display.removeRecorded(item);
  update();
  const answer = await send(item);
  if (answer.reply || answer.turnedAway !== undefined) settle(item, answer.reply ?? display.refusalOf(item, answer.turnedAway));
  else hold(item, answer.reason ?? "");
  sending = null;
  drain();
}

// What was typed after it is held back too, so that a further try keeps their order.
function hold(item, why) {
  item.failures = (item.failures ?? 0) + 1;
  unanswered.push(item, ...queue);
  queue = [];
  reason = why;
}

function settle(item, reply) {
  if (reply.matches(".refused")) {
    // A restart forgets a preview, and the box that it came from no longer holds its number.
    if (item.confirms && !item.confirms.isWholeForm) return queue.unshift(asPreview(item.confirms));
    if (!queue.some((other) => other.origin === item.origin)) giveBack(item.origin, item.emptied);
    // It may have been pressed on a view that was out of date.
    refresh();
  }
  const recorded = reply.matches(".recorded");
  if (recorded) reply.append(...repeatNotes(item));
  display.showReply(reply, item);
  if (previewed.has(reply)) {
    for (const next of queue) if (next.canRepeat && next.origin === item.origin) next.behind = reply;
  } else if (recorded) {
    // Whoever is typing as it gets through by itself may be entering it again.
    closed = item.wentByItself && display.isAnythingTyped() ? [...closed, { ...item, repeats: 0 }] : [];
    undrawn.add(item);
    display.showEffectOf(item).then(() => undrawn.delete(item));
  }
}

function asPreview(item) {
  item.body.set("preview", "yes");
  return item;
}

function repeatNotes(item) {
  return display.repeatNotes(item, () => {
    item.repeats -= 1;
    unanswered.push({ ...item, key: newKey(), entered: Date.now(), repeats: 0, emptied: [] });
    tryAgain();
  });
}

function update() {
  if (!display.dockReply) return;
  display.showProgress({ unanswered, reason, onTheirWay: [sending, ...queue].filter(Boolean), notesOf: repeatNotes });
  keep("sending");
}

// Stores every item. Other tabs leave alone what is "sending" or "previewed" here, and take up what is "held".
function keep(stateOnTheWay) {
  const records = new Map();
  const add = (state, item) => {
    const { key, entered, meaning, repeats, about, isHit } = item;
    // A Confirm's ticket may be forgotten by then, so what it confirms is kept too.
    const { url, body } = item.confirms && state === "previewed" ? item.confirms : item;
    // A file cannot be stored, so an upload keeps only its key, for when the same file is chosen again.
    const isClosed = state === "closed" || isUpload({ body });
    const request = isClosed ? { state: "closed" } : { state, about, isHit, path: url.slice(base.length), body: `${body}` };
    if (!records.has(key)) records.set(key, { key, entered, meaning, repeats, ...request });
  };
  for (const item of previewed.values()) add("previewed", item);
  for (const item of unanswered) add("held", item);
  for (const item of [sending, ...queue].filter(Boolean)) add(display.isOnShow(item.behind) ? "sending" : stateOnTheWay, item);
  for (const item of closed) add("closed", item);
  store([...records.values()]);
}

// As if from one box, so that what was typed after a preview waits behind it.
const storedOrigin = document.createElement("form");

function itemFrom({ state, path, body, ...record }) {
  const formless = { origin: storedOrigin, canRepeat: true, panel: null, replaces: [], emptied: [] };
  const item = { ...record, ...formless, url: base + path, body: new URLSearchParams(body) };
  return state === "previewed" ? asPreview(item) : item;
}

// Drops what other tabs have settled, and takes up their items in these states. Returns whether anything changed.
function followOtherTabs(states = ["held"]) {
  if (!display.dockReply) return false;
  const { records, settled } = load();
  const closedElsewhere = records.filter(({ state }) => state === "closed").map(({ key }) => key);
  const count = () => [queue, unanswered, closed, [...previewed]].map(({ length }) => length).join();
  const before = count();
  const stays = ({ key }) => !settled.includes(key);
  display.remove([...previewed].filter(([, item]) => !stays(item)).map(([reply]) => reply));
  queue = queue.filter(stays);
  unanswered = unanswered.filter((item) => stays(item) && (isUpload(item) || !closedElsewhere.includes(item.key)));
  closed = closed.filter((item) => stays(item) && isOfTonight(item));
  const own = [sending, ...queue, ...unanswered, ...closed, ...previewed.values()].map((item) => item?.key);
  for (const record of records.filter(({ key }) => !own.includes(key))) {
    if (record.state === "closed") closed.push(record);
    else if (states.includes(record.state)) unanswered.push(itemFrom(record));
  }
  return settled.length > 0 || count() !== before;
}

function sendByItself() {
  if (!unanswered.length || !unanswered.every(isOfTonight)) return;
  for (const item of unanswered) item.wentByItself = true;
  enqueue(unanswered, true);
}

// A tab that was killed could not say so, so a page that opens takes up everything.
function restore() {
  followOtherTabs(["held", "sending", "previewed"]);
  sendByItself();
  drain();
}

async function retryWhileUnanswered() {
  for (;;) {
    // A server that answers, and yet fails at this item, is asked ever less often.
    const patience = Math.min(unanswered[0]?.failures ?? 1, 5);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS * patience));
    if (!unanswered.length || !(await isServerBack())) continue;
    if (followOtherTabs()) drain();
    sendByItself();
  }
}

restore();
retryWhileUnanswered();
onChangeElsewhere(() => followOtherTabs() && drain());
window.addEventListener("pageshow", ({ persisted }) => persisted && restore());
window.addEventListener("pagehide", () => display.dockReply && keep("held"));

window.addEventListener("beforeunload", (event) => {
  if (queue.length || unanswered.length) event.preventDefault();
});
