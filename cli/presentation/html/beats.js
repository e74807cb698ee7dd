
// The entries are folded under the line that tells them. A search, a link or the button unfolds them.
const beats = document.querySelectorAll(".beat");
const unfold = document.querySelector(".unfold input");

function unfoldAll() {
  const wanted = unfold.checked || input.value.trim() !== "";
  for (const beat of beats) beat.open = wanted;
}

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest(".beat")) return;
  target.closest(".beat").open = true;
  target.scrollIntoView({ block: "center" });
}

unfold.addEventListener("change", unfoldAll);
input.addEventListener("input", unfoldAll);
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
