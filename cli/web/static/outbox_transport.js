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
  const said = (answer.content.querySelector(".problem") ?? answer.content).textContent;
  if (answer.ok || answer.status >= 500) return { reason: answer.status === 503 ? said : "" };
  return { turnedAway: said };
}

export async function isServerBack() {
  const answer = await ask(`${base}/version`);
  return Boolean(answer) && answer.status < 500;
}
