// A button that puts its text on the clipboard, and says so.

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button && (await copy(button.dataset.copy, button))) button.textContent = button.dataset.copied;
});

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers offer the clipboard only to encrypted pages and to this computer's own.
    const holder = Object.assign(document.createElement("textarea"), { value: text, className: "unseen", readOnly: true });
    button.after(holder);
    holder.select();
    const isCopied = document.execCommand("copy");
    holder.remove();
    button.focus();
    return isCopied;
  }
}
