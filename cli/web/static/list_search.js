// A search box that narrows the list under it as you type. Enter takes the first item that is left.

const plain = (text) => text.toLowerCase().replaceAll("ё", "е").replace(/['’]/g, "");

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-search]")) return;
  const list = target.closest("[data-searched]");
  const words = plain(target.value).split(/[\s-]+/).filter(Boolean);
  for (const item of list.querySelectorAll("[data-words]")) {
    item.hidden = words.length ? !hasAll(item.dataset.words, words) : item.matches("[data-unlisted]");
  }
  for (const group of list.querySelectorAll("[data-group]")) group.hidden = !found(group).length;
  list.querySelector("[data-none-found]").hidden = found(list).length > 0;
  // A match in the name counts for more than one in the description.
  const best = found(list).find((item) => hasAll(item.querySelector("span").textContent, words)) ?? found(list)[0];
  for (const item of list.querySelectorAll("[data-words]")) item.classList.toggle("best", item === best && words.length > 0);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-search]")) return;
  event.preventDefault();
  event.target.closest("[data-searched]").querySelector(".best > *")?.click();
});

function hasAll(text, words) {
  return words.every((word) => plain(text).includes(word));
}

function found(part) {
  return [...part.querySelectorAll("[data-words]:not([hidden])")];
}
