const search = document.querySelector(".search");
const input = search.querySelector("input");
const output = search.querySelector("output");
const folded = (text) => text.normalize("NFKC").toLowerCase().replaceAll("ё", "е");
const jump = search.querySelector("select");
const headings = document.querySelectorAll(".chapter > h3");
let chapters;
let timer;

function indexed() {
  return [...document.querySelectorAll(".chapter")].map((chapter) => ({
    chapter,
    days: [...chapter.querySelectorAll(".day")].map((day) => ({
      day,
      rows: [...day.querySelectorAll("li")].map((row) => ({ row, text: folded(row.textContent) })),
    })),
  }));
}

// "#12" is that entry and what refers to it, and not #120.
function matcher(word) {
  if (!/^#\d+$/.test(word)) return (text) => text.includes(word);
  const number = new RegExp(`${word}(?!\\d)`);
  return (text) => number.test(text);
}

function show(element, shown) {
  if (element.hidden === shown) element.hidden = !shown;
  return shown;
}

function filter() {
  const matchers = folded(input.value).split(/\s+/).filter(Boolean).map(matcher);
  let found = 0;
  for (const { chapter, days } of (chapters ??= indexed())) {
    const beforeChapter = found;
    for (const { day, rows } of days) {
      const beforeDay = found;
      for (const { row, text } of rows) found += show(row, matchers.every((matches) => matches(text)));
      show(day, found > beforeDay);
    }
    show(chapter, found > beforeChapter);
  }
  output.value = matchers.length ? output.dataset.found.replace("{count}", found) : "";
}

input.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    filter();
    const timeline = search.parentElement;
    if (timeline.getBoundingClientRect().top < 0) timeline.scrollIntoView();
  }, 120);
});

function showAll() {
  if (!input.value) return;
  input.value = "";
  filter();
}

// A link to an entry, or a click on its number, shows it among its neighbours.
document.addEventListener("click", ({ target }) => {
  if (target.closest('a[href^="#e"]')) showAll();
  if (target.matches(".entries .number")) {
    showAll();
    location.hash = target.parentElement.id;
  }
});

for (const heading of headings) jump.add(new Option(heading.textContent));
jump.hidden = headings.length < 2;
jump.addEventListener("change", () => {
  showAll();
  headings[jump.selectedIndex - 1]?.scrollIntoView();
  jump.selectedIndex = 0;
});

search.hidden = false;
