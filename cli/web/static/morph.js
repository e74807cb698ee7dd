// Redraws a part of the page in place.

// Makes `old` read like `fresh`. What is being typed, the focus and unfolded sections stay as they are.
export function morph(old, fresh) {
  // The replies on a card are the script's, and the server knows nothing of them.
  if (old.isEqualNode(fresh) || old.matches?.("[data-replies]")) return;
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
