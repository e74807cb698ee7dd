// The only way to the server. Every request ends in time, with an answer or without one.

export const base = document.body.dataset.base;

const USUAL_SECONDS = 10;

// Returns null if no whole answer came.
export async function ask(url, { seconds = USUAL_SECONDS, ...options } = {}) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), seconds * 1000);
  try {
    const response = await fetch(url, { ...options, signal: patience.signal });
    const isHtml = response.headers.get("Content-Type")?.startsWith("text/html");
    return { ok: response.ok, status: response.status, isHtml, text: await response.text() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// The part of a page that a link or form leads to, as `content`.
export async function askForFragment(url, options = {}) {
  const answer = await ask(url, { ...options, headers: { ...options.headers, "X-Fragment": "1" } });
  if (!answer) return null;
  const holder = document.createElement("template");
  if (answer.isHtml) holder.innerHTML = answer.text;
  else holder.content.append(answer.text);
  return { ...answer, content: holder.content };
}

export function showInTouch(isInTouch) {
  document.getElementById("offline").hidden = isInTouch;
}
