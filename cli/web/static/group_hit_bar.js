// The bar for several at once. Those who are hit are those whose names are ticked.

const namesOf = (chip) => JSON.parse(chip.dataset.standsFor);

document.addEventListener("input", ({ target }) => {
  if (!target.matches("#several [type=checkbox]")) return;
  const all = (selector) => [...target.form.querySelectorAll(selector)];
  const names = all(".pair [name=who]");
  const meant = target.dataset.standsFor ? namesOf(target) : target.name === "half" && target.checked ? [target.value] : [];
  for (const name of names) if (meant.includes(name.value)) name.checked = target.checked;
  const ticked = names.filter((name) => name.checked).map((name) => name.value);
  for (const half of all("[name=half]")) half.checked &&= ticked.includes(half.value);
  for (const chip of all("[data-stands-for]")) {
    chip.checked = namesOf(chip).length > 0 && namesOf(chip).every((name) => ticked.includes(name));
  }
});

// Only without the script does a chip have to speak for its names.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.id !== "several") return;
  formData.delete("who");
  for (const name of target.querySelectorAll(".pair [name=who]:checked")) formData.append("who", name.value);
});
