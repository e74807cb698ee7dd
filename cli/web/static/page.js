// Every link and form works without this. It saves page loads, and keeps the page in step with the game.
"use strict";

const POLL_MILLISECONDS = 1000;
const PLAYED_LINES_KEPT = 100;

const base = document.body.dataset.base;
const panel = document.getElementById("panel");
const panelBody = document.getElementById("panel-body");
const panelReply = document.getElementById("panel-reply");
const dockReply = document.getElementById("reply");
const line = document.getElementById("line");
const offline = document.getElementById("offline");

// Makes `old` read like `fresh`. What is being typed, the focus and unfolded sections stay as they are.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name === "open" || old.getAttribute(name) === value) continue;
    old.setAttribute(name, value);
  }
  if (old.matches("[data-follows]:not(:focus)")) old.value = old.defaultValue;

  const identity = (node) => node.nodeName + (node.getAttribute?.("id") ?? node.dataset?.key ?? "");
  const wanted = [...fresh.childNodes];
  const staying = new Set(wanted.map(identity));
  for (const child of [...old.childNodes]) {
    if (!staying.has(identity(child))) child.remove();
  }
  let next = old.firstChild;
  for (const child of wanted) {
    // The white space round something that has gone must not stand in the way of what stays.
    while (child.nodeType === Node.ELEMENT_NODE && next?.nodeType === Node.TEXT_NODE) next = dropped(next);
    if (next && identity(next) === identity(child)) {
      morph(next, child);
      next = next.nextSibling;
    } else {
      old.insertBefore(child, next);
    }
  }
  while (next) next = dropped(next);
}

// Returns what came after it.
function dropped(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

// One request at a time, and always for the latest address: a dragged slider asks faster than anyone answers.
let refreshing = null;
let refreshAgain = false;
let address = location.href;

function refresh() {
  refreshAgain = true;
  refreshing ??= (async () => {
    try {
      while (refreshAgain) {
        refreshAgain = false;
        const asked = address;
        const response = await fetch(asked);
        if (!response.ok) continue;
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        for (const id of ["masthead", "main"]) morph(document.getElementById(id), page.getElementById(id));
        document.body.dataset.version = page.body.dataset.version;
        // Safari allows only so many of these in a row.
        if (!refreshAgain && asked !== location.href) history.replaceState(null, "", asked);
      }
    } catch {
      offline.hidden = false;
    } finally {
      refreshing = null;
    }
  })();
  return refreshing;
}

async function poll() {
  if (document.hidden) return;
  try {
    const response = await fetch(`${base}/version`);
    offline.hidden = response.ok;
    if (response.ok && (await response.text()) !== document.body.dataset.version) await refresh();
  } catch {
    offline.hidden = false;
  }
}

async function keepPolling() {
  await poll();
  setTimeout(keepPolling, POLL_MILLISECONDS);
}

// Returns the part of a page that a link or form leads to, or null if the server is gone.
async function fragment(url, options = {}) {
  try {
    const response = await fetch(url, { ...options, headers: { "X-Fragment": "1" } });
    const holder = document.createElement("template");
    const text = await response.text();
    if (response.headers.get("Content-Type")?.startsWith("text/html")) holder.innerHTML = text;
    else holder.content.append(text);
    return holder.content;
  } catch {
    offline.hidden = false;
    return null;
  }
}

async function openPanel(url) {
  const content = await fragment(url);
  if (!content) return;
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = false;
  panelBody.replaceChildren(content);
  panelReply.replaceChildren();
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  (panelBody.querySelector("input[type=text][required]") ?? panelBody).focus();
}

// Forms are sent one at a time, in the order in which the GM sent them.
let posted = Promise.resolve();
const waiting = new WeakSet();

function post(form, submitter) {
  if (waiting.has(form)) return;
  const fields = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const isLine = form === line?.form;
  // The line is free at once: a GM does not wait for one answer before typing the next command.
  if (isLine) {
    rememberLine();
    line.value = "";
    renewToken(form);
  } else {
    waiting.add(form);
  }
  posted = posted.then(async () => {
    const content = await fragment(form.getAttribute("action"), { method: "POST", body });
    const reply = content?.querySelector(".reply");
    waiting.delete(form);
    // A form that got no answer keeps its token, so that trying again cannot record twice.
    if (reply) renewToken(form);
    if (isLine && !line.value && (!reply || reply.matches(".refused"))) {
      line.value = fields.get("line");
      if (!reply) form.elements.once.value = fields.get("once");
    }
    const recorded = reply?.matches(".recorded");
    if (recorded && !isLine) form.reset();
    if (content) showReply(content, recorded);
  });
}

function renewToken(form) {
  if (form.elements.once) form.elements.once.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function showReply(content, recorded) {
  if (recorded) panel.close();
  const place = panel.open ? panelReply : dockReply;
  place.replaceChildren(content);
  if (panel.open) place.scrollIntoView({ block: "nearest" });
  // In the middle of typing the next line, its Enter must not land on Confirm.
  if (!(document.activeElement === line && line.value)) place.querySelector(".confirm")?.focus();
  if (recorded) {
    // From here on, the GM wants to see what the entry did.
    const url = new URL(address);
    url.searchParams.delete("known");
    address = url.href;
    refresh();
  }
}

function slide(slider) {
  const url = new URL(address);
  const atItsEnd = slider.value === slider.max;
  if (atItsEnd) url.searchParams.delete(slider.name);
  else url.searchParams.set(slider.name, slider.value);
  url.searchParams.delete("last");
  if (slider.name === "minute") url.searchParams.delete("at");
  address = url.href;
  refresh();
}

const played = [];
let playedIndex = 0;

function rememberLine() {
  if (line.value && line.value !== played.at(-1)) played.push(line.value);
  if (played.length > PLAYED_LINES_KEPT) played.shift();
  playedIndex = played.length;
}

line?.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  playedIndex = Math.max(0, Math.min(played.length, playedIndex + step));
  line.value = played[playedIndex] ?? "";
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // The second half of a double click would land on whatever the first has brought up.
  if (event.detail > 1 && !control.matches("[data-step]")) return event.preventDefault();
  const href = control.getAttribute("href") ?? "";
  if (control.matches("[data-dismiss]")) {
    event.preventDefault();
    const reply = control.closest(".reply");
    if (reply && (panelReply.contains(reply) || dockReply.contains(reply))) reply.remove();
    else if (panel.open) panel.close();
    else location.assign(href);
  } else if (control.matches("[data-step]")) {
    event.preventDefault();
    address = new URL(href, location.href).href;
    refresh();
  } else if (href.startsWith(`${base}/panel/`)) {
    event.preventDefault();
    openPanel(href);
  }
});

document.addEventListener("submit", (event) => {
  if (event.target.getAttribute("method") !== "post") return;
  event.preventDefault();
  post(event.target, event.submitter);
});

document.addEventListener("input", (event) => {
  if (event.target.type === "range") slide(event.target);
});

document.addEventListener("keydown", (event) => {
  if (panel.open) return;
  const field = event.target;
  if (event.key === "Enter" && field.matches(".foremost input") && field.value.trim().startsWith("+")) {
    event.preventDefault();
    field.value = field.value.replace("+", "");
    field.form.requestSubmit(field.form.querySelector("[value=heal]"));
  } else if (event.key === "Escape") {
    dockReply?.replaceChildren();
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = false;
  } else if (event.key === "/" && line && !field.matches("input[type=text]")) {
    event.preventDefault();
    line.focus();
  }
});

document.documentElement.classList.add("scripted");
if ("live" in document.body.dataset) {
  const url = new URL(address);
  for (const spent of ["reply", "lang", "theme"]) url.searchParams.delete(spent);
  address = url.href;
  document.addEventListener("visibilitychange", poll);
  keepPolling();
}
