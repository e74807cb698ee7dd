// An open panel is a step in the browser's history, so that Back closes it and stays on the page.

import { showAddress } from "./live_view.js";
import { panel } from "./panel.js";

let hasStep = false;
// Going back takes a moment, in which another panel may open.
let isLeaving = false;

function keepInStep() {
  if (isLeaving || panel.open === hasStep) return;
  if (panel.open) {
    history.pushState(null, "");
    hasStep = true;
  } else {
    isLeaving = true;
    history.back();
  }
}

new MutationObserver(keepInStep).observe(panel, { attributeFilter: ["open"] });

window.addEventListener("popstate", () => {
  if (!hasStep) return;
  if (!isLeaving) panel.close();
  hasStep = isLeaving = false;
  // The view may have got another address while the panel was open.
  showAddress();
  keepInStep();
});
