// Keeps the outbox in the browser, where it outlives a tab and is shared by all the tabs of one link.
//
// Each item has a record of its own, so that two tabs never write over each other's.

import { base } from "./network.js";

// Enough of the link's key to tell it from others, and too little to open anything.
const PREFIX = `outbox ${base.split("/").pop().slice(0, 8)} `;

// What this tab has last read or written under each item's key.
let known = new Map();

// Makes these the records of this tab. Those of other tabs stay.
export function store(records) {
  const texts = new Map(records.map((record) => [record.key, JSON.stringify(record)]));
  withStorage((storage) => {
    for (const key of known.keys()) if (!texts.has(key)) storage.removeItem(PREFIX + key);
    for (const [key, text] of texts) if (known.get(key) !== text) storage.setItem(PREFIX + key, text);
    known = texts;
  });
}

// Returns every tab's `records`, oldest first, and the keys of this tab's that another has `settled`.
export function load() {
  const read = (storage) => {
    const names = Object.keys(storage).filter((name) => name.startsWith(PREFIX));
    const records = names.map((name) => JSON.parse(storage.getItem(name))).filter(Boolean);
    const settled = [...known.keys()].filter((key) => !names.includes(PREFIX + key));
    return { records: records.sort((one, other) => one.entered - other.entered), settled };
  };
  return withStorage(read) ?? { records: [], settled: [] };
}

export function onChangeElsewhere(listener) {
  window.addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener());
}

// A browser may forbid storage, and the page must still record.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
