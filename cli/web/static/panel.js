// The dialog in which forms and details open over the view.

import { morph } from "./morph.js";
import { askForFragment, showInTouch } from "./network.js";

export const panel = document.getElementById("panel");
export const panelReply = document.getElementById("panel-reply");
const panelBody = document.getElementById("panel-body");
const outbox = document.getElementById("outbox");
const placeInDock = outbox?.previousElementSibling;

let wanted = null;
let shown = null;
let opener = null;

// Differs for each panel that is opened, and is null while none is.
export function panelOnShow() {
  return panel.open ? shown : null;
}

export function closeMenus(except = null) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

export async function openPanel(url) {
  wanted = url;
  const answer = await askForFragment(url);
  if (!answer) return showInTouch(false);
  if (wanted !== url) return;
  shown = { url };
  // A link in a menu cannot take the focus back once the menu is closed.
  if (!panel.open) opener = document.activeElement.closest(".menu")?.firstElementChild ?? document.activeElement;
  closeMenus();
  panelBody.replaceChildren(answer.content);
  emptyReplies();
  // The dock is out of reach behind the dialog, and what has had no answer must stay in sight.
  if (outbox) panel.append(outbox);
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  // A phone's keyboard would cover what is there to be read or searched, so it comes up only for a form.
  const within = matchMedia("(pointer: fine)").matches ? "" : ".whole";
  const boxes = [...panelBody.querySelectorAll(`${within} input[type=text]`)].filter((box) => box.offsetParent);
  const search = boxes.find((box) => box.matches("[data-search]"));
  (boxes.find((box) => box.required && !box.value) ?? boxes.find((box) => box.name === "amount") ?? search ?? panelBody).focus();
  // A new number is meant to replace the one that is there.
  if (document.activeElement.name === "amount") document.activeElement.select();
  if (document.activeElement === panelBody) panel.scrollTop = 0;
}

function emptyReplies() {
  panelReply.dispatchEvent(new Event("emptying"));
  panelReply.replaceChildren();
}

// Details follow the game. A form keeps what it opened with, since that is what the GM has read.
export async function refreshPanel() {
  const asked = panelOnShow();
  if (!asked || panelBody.querySelector(".whole, [data-searched]")) return;
  const answer = await askForFragment(asked.url);
  if (!answer?.ok || asked !== panelOnShow()) return;
  const fresh = panelBody.cloneNode();
  fresh.append(answer.content);
  morph(panelBody, fresh);
}

panel.addEventListener("close", () => {
  if (panel.open) return;
  emptyReplies();
  placeInDock?.after(outbox);
  if (!document.activeElement.closest("main, .dock")) opener?.focus({ preventScroll: true });
});
