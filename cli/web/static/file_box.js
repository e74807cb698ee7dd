// Words a file box in the page's language. The browser's own button would be in the browser's.

document.documentElement.classList.add("worded-files");

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".file-box input")) return;
  target.parentElement.querySelector("output").textContent = [...target.files].map(({ name }) => name).join(", ");
});
