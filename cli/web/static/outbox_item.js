// Reads a form that was submitted into an item for the outbox: what to send, what it means, and how to call it.

import { cardConcerned } from "./card_replies.js";
import { boxOf, filledIn } from "./form_clearing.js";
import { panelOnShow } from "./panel.js";

// These say how a form is sent, and nothing of what it records.
const MANNER = ["once", "preview", "ticket", "seen"];

export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

// FormData takes the button as a second argument only from Safari 16.4 and Chrome 112. Older ones ignore it.
export function fieldsOf(form, submitter) {
  const fields = new FormData(form);
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  return fields;
}

export function itemOf(form, submitter) {
  const fields = fieldsOf(form, submitter);
  const box = boxOf(form);
  const heals = box?.name === "amount" && box.value.trim().startsWith("+");
  const button = heals ? form.querySelector("[value=heal]") : submitter;
  const doing = box?.id === "line" || form.matches(".whole") ? "" : (button?.getAttribute("aria-label") ?? button?.textContent);
  return {
    key: newKey(),
    entered: Date.now(),
    url: submitter?.getAttribute("formaction") ?? form.getAttribute("action"),
    body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields),
    meaning: meaningOf(form, button),
    about: [form.dataset.about, doing, box?.value, detailsOf(form)].filter(Boolean).join(" "),
    source: form.matches(".whole") ? form : (submitter ?? form),
    // What is emptied as it is sent is free at once for the next.
    canRepeat: form.matches("[data-repeats]") || filledIn(form).length > 0,
    isWholeForm: form.matches(".whole"),
    isHit: button?.value === "damage",
    // How often it was entered again while it had no answer.
    repeats: 0,
    origin: form,
    card: cardConcerned(submitter ?? form, fields),
    panel: panelOnShow(),
    box,
  };
}

export function isUpload({ body }) {
  return body instanceof FormData;
}

export function meaningOf(form, submitter) {
  const fields = [...fieldsOf(form, submitter)].filter(([name]) => !MANNER.includes(name));
  const told = ([name, value]) => {
    if (value instanceof File) return [name, value.name, value.size, value.lastModified];
    // In a card's box, a plus only says which button is meant.
    return [name, name === "amount" ? value.trim().replace(/^\+/, "") : value.trim()];
  };
  return JSON.stringify(fields.map(told));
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
