// A quick form is emptied as it is sent, so that what comes next never runs on from it. A refusal gives it back.

// For each box that holds what was given back, that text.
const givenBack = new WeakMap();

export function boxOf(form) {
  return form?.matches("[data-quick]") ? form.querySelector("input[type=text]") : null;
}

// The controls that sending empties, of those that hold something.
export function filledIn(form) {
  const controls = form.matches("[data-clears]") ? [...form.querySelectorAll("select, input:not([type=hidden])")] : [boxOf(form)];
  return controls.filter((control) => control?.[stateOf(control)]);
}

// Returns what `giveBack` needs.
export function empty(form) {
  return filledIn(form).map((control) => {
    const held = control[stateOf(control)];
    control[stateOf(control)] = "";
    return [control, held];
  });
}

// All or nothing: it must not mix with what has been entered since.
export function giveBack(form, emptied) {
  if (!emptied.length || filledIn(form).length) return;
  for (const [control, held] of emptied) {
    control[stateOf(control)] = held;
    if (control.type !== "text") continue;
    givenBack.set(control, held);
    control.setSelectionRange(0, held.length);
  }
}

function stateOf(control) {
  return control.type === "checkbox" ? "checked" : "value";
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("input[type=text]")) return;
  const isLine = target.id === "line";
  if (givenBack.get(target) === target.value || (!isLine && target === boxOf(target.form))) target.select();
  // A second click is for mending a word of it.
  if (isLine) givenBack.delete(target);
});

// A phone may put its caret in the box after the click has selected it.
document.addEventListener("beforeinput", ({ target, inputType }) => {
  if (inputType.startsWith("insert") && inputType !== "insertLineBreak" && givenBack.get(target) === target.value) target.select();
});

document.addEventListener("input", ({ target }) => givenBack.delete(target));

document.addEventListener("keydown", ({ target, key }) => {
  if (/^(Arrow|Home|End)/.test(key)) givenBack.delete(target);
});
