// Finds the card on which a reply belongs: the one that was pressed, or that of the one character whom a form names.

// The name on that card, if there is one.
export function cardConcerned(control, fields) {
  const named = fields.getAll("who");
  return control.closest("[data-card]")?.dataset.card ?? (named.length === 1 ? named[0] : undefined);
}

export function placesOnCards() {
  return [...document.querySelectorAll("[data-card] [data-replies]")];
}

// Puts a reply at the foot of this card, and says whether it can stay there. What is below `fold` is out of sight.
export function putOnCard(name, reply, fold) {
  const place = placeOnCard(name);
  if (!place || reply.matches(".answer")) return false;
  const { top, height } = place.closest("[data-card]").getBoundingClientRect();
  if (top + height < 0 || top > fold) return false;
  place.append(reply);
  if (!reply.matches(".recorded")) return true;
  // News needs no answer, so it is not worth pushing other cards out of sight where there is a column for it.
  const hasColumn = getComputedStyle(document.getElementById("reply")).position === "absolute";
  const { top: start, bottom: end } = reply.getBoundingClientRect();
  return start > 0 && end <= fold && !(hasColumn && place.closest("[data-card]").offsetHeight > height + 1);
}

function placeOnCard(name) {
  return placesOnCards().find((place) => place.closest("[data-card]").dataset.card === name);
}

// Runs `change`, which may take a reply off a card higher up, and keeps this card under the finger.
export function keepingStill(name, change) {
  const card = placeOnCard(name)?.closest("[data-card]");
  const before = card?.getBoundingClientRect().top;
  change();
  if (card) scrollBy(0, card.getBoundingClientRect().top - before);
}
