// The dialog in which forms and details open over the view.

import { askForFragment, showInTouch } from "./network.js";

export const panel = document.getElementById("panel");
export const panelReply = document.getElementById("panel-reply");
const panelBody = document.getElementById("panel-body");
const outbox = document.getElementById("outbox");
const placeInDock = outbox?.previousElementSibling;

let wanted = null;

// Differs for each panel that is opened, and is null while none is.
export function panelOnShow() {
  return panel.open ? panelBody.firstChild : null;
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
  closeMenus();
  panelBody.replaceChildren(answer.content);
  panelReply.replaceChildren();
  // The dock is out of reach behind the dialog, and what has had no answer must stay in sight.
  if (outbox) panel.append(outbox);
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  (panelBody.querySelector("input[type=text][required]") ?? panelBody).focus();
}

panel.addEventListener("close", () => {
  if (panel.open) return;
  panelReply.replaceChildren();
  placeInDock?.after(outbox);
});
