// Finds the card on which a reply belongs: the one that was pressed, or that of the one character whom a form names.

// The name on that card, if there is one.
export function cardConcerned(control, fields) {
  const named = fields.getAll("who");
  return control.closest("[data-card]")?.dataset.card ?? (named.length === 1 ? named[0] : undefined);
}

export function placesOnCards() {
  return [...document.querySelectorAll("[data-card] [data-replies]")];
}

export function placeOnCard(name) {
  return placesOnCards().find((place) => place.closest("[data-card]").dataset.card === name);
}

// Runs `change`, which may take a reply off a card higher up, and keeps this card under the finger.
export function keepingStill(name, change) {
  const card = placeOnCard(name)?.closest("[data-card]");
  const before = card?.getBoundingClientRect().top;
  change();
  if (card) scrollBy(0, card.getBoundingClientRect().top - before);
}
