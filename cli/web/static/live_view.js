// Keeps the view in step with the game and with its own address.

import { morph } from "./morph.js";
import { ask, base, showInTouch } from "./network.js";
import { refreshPanel } from "./panel.js";

const POLL_MILLISECONDS = 1000;
const POLL_PATIENCE_SECONDS = 4;

// One request at a time, and always for the latest address: typing in a box asks faster than anyone answers.
let refreshing = null;
let refreshAgain = false;
let address = location.href;
let addressOnShow = address;

// `change` edits the address of the view, which is then drawn again.
export function refresh(change = () => {}) {
  const url = new URL(address);
  change(url);
  address = url.href;
  refreshAgain = true;
  refreshing ??= redraw().finally(() => (refreshing = null));
  return refreshing;
}

async function redraw() {
  while (refreshAgain) {
    refreshAgain = false;
    const asked = address;
    const answer = await ask(asked);
    const isMistake = answer?.status === 400 && asked !== addressOnShow;
    // An error page has no version, and to be told the error again is no loss of touch.
    const isStillError = answer?.isHtml && !document.body.dataset.version;
    showInTouch(Boolean(answer?.ok || isMistake || isStillError));
    if (!answer?.ok && !isMistake) continue;
    const page = new DOMParser().parseFromString(answer.text, "text/html");
    showMistake(isMistake ? page.querySelector("main .problem").textContent : "");
    if (isMistake) {
      if (address === asked) address = addressOnShow;
      continue;
    }
    addressOnShow = asked;
    for (const part of document.querySelectorAll("#masthead, #notices, #main")) morph(part, page.getElementById(part.id));
    // From here on, the list of what waits says how it stands.
    document.querySelector(".reply.waits")?.remove();
    if (document.body.dataset.version !== page.body.dataset.version) refreshPanel();
    document.body.dataset.version = page.body.dataset.version;
    document.dispatchEvent(new Event("redrawn"));
    // Safari allows only so many of these in a row.
    if (!refreshAgain) showAddress();
  }
}

export function showAddress() {
  if (addressOnShow !== location.href) history.replaceState(null, "", addressOnShow);
}

// The view stays as it was, with the reason above it.
function showMistake(reason) {
  const notice = document.getElementById("mistake");
  if (notice) Object.assign(notice, { textContent: reason, hidden: !reason });
}

async function poll() {
  if (document.hidden) return;
  const answer = await ask(`${base}/version`, { seconds: POLL_PATIENCE_SECONDS });
  if (answer?.ok && answer.text !== document.body.dataset.version) await refresh();
  else showInTouch(Boolean(answer?.ok));
}

export async function follow() {
  const url = new URL(address);
  for (const spent of ["reply", "lang", "theme"]) url.searchParams.delete(spent);
  address = addressOnShow = url.href;
  document.addEventListener("visibilitychange", poll);
  for (;;) {
    await poll();
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
