// Sends one item of the outbox, and tells an answer from the lack of one.

import { ask, askForFragment, base } from "./network.js";
import { isUpload } from "./outbox_item.js";

const UPLOAD_SECONDS = 120;

// Returns the server's `reply`; or why it was `turnedAway` unread; or, if it is to be sent again, any `reason` given.
export async function send(item) {
  const seconds = isUpload(item) ? UPLOAD_SECONDS : undefined;
  const answer = await askForFragment(item.url, { method: "POST", body: item.body, seconds, headers: { "Idempotency-Key": item.key } });
  if (!answer) return {};
  const reply = answer.content.querySelector(".reply");
  if (reply) return { reply };
  const problem = answer.content.querySelector(".problem");
  const said = (problem ?? answer.content).textContent;
  if (!answer.ok && !isPassing(answer.status, problem)) return { turnedAway: said };
  // A proxy's own error page says nothing that a player can use.
  const isExplained = [429, 503].includes(answer.status) && (problem || !answer.isHtml);
  return { reason: isExplained ? said : "" };
}

export async function isServerBack() {
  const answer = await ask(`${base}/version`);
  return Boolean(answer) && !isPassing(answer.status);
}

// A tunnel that is down may answer 404. The page's own 404 names a `problem`, which waiting does not mend.
function isPassing(status, problem) {
  return status >= 500 || status === 408 || status === 429 || (status === 404 && !problem);
}
