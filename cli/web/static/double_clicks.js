// Tells the second half of a double click or tap from a press that is meant, by the hand alone and not by the network.

const DOUBLE_MILLISECONDS = 400;
const FINGER_PIXELS = 24;

let lastTap = null;
let isSecondTap = false;
let hasTyped = false;
// However quick, a press with a new number is meant.
let followsTyping = false;

document.addEventListener("input", ({ target }) => (hasTyped ||= target.type === "text"));

// Not every phone counts taps as a mouse's clicks are counted.
document.addEventListener("pointerdown", (event) => {
  const tap = event.pointerType === "mouse" ? null : event;
  const isNear = tap && lastTap && Math.hypot(tap.clientX - lastTap.clientX, tap.clientY - lastTap.clientY) < FINGER_PIXELS;
  isSecondTap = Boolean(isNear) && tap.timeStamp - lastTap.timeStamp < DOUBLE_MILLISECONDS;
  lastTap = tap;
  [followsTyping, hasTyped] = [hasTyped, false];
});

// A click that a key makes has no `detail`.
export function isSecondHalf(click) {
  return !followsTyping && (click.detail > 1 || (click.detail === 1 && isSecondTap));
}
