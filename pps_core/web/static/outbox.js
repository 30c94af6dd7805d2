// Answers that the server has yet to confirm. They are kept on the device, so that neither closing
// the tab nor handing the tablet over loses one, and any page of the study that opens sends them.

import * as api from "./api.js";
import { STUDY, forget, recall } from "./session.js";

const PREFIX = `${STUDY}.unsent.`;
const underWay = new Map(); // by token

async function post(token) {
  const kept = localStorage.getItem(PREFIX + token);
  const { participant, answer } = JSON.parse(kept);
  try {
    const next = await api.answer(token, answer);
    if (answer.value === false) forget(participant); // they declined, and are erased
    // A robot must not set off for someone who has left the tablet.
    if (next.robot === "announcing" && recall()?.token !== token) await api.stop(token);
    return next;
  } finally {
    // Another tab may by now have put a later answer in its place.
    if (localStorage.getItem(PREFIX + token) === kept) localStorage.removeItem(PREFIX + token);
    underWay.delete(token);
  }
}

/** The step that follows a session's unsent answer, once that is sent; null if it has none. */
export function deliver(token) {
  if (!underWay.has(token) && localStorage.getItem(PREFIX + token)) {
    underWay.set(token, post(token));
  }
  return underWay.get(token) ?? null;
}

export function send({ participant, token }, answer) {
  localStorage.setItem(PREFIX + token, JSON.stringify({ participant, answer }));
  return deliver(token);
}

/** Send what others left. One that is refused is asked again when its owner comes back. */
export function deliverAll() {
  for (const name of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
    deliver(name.slice(PREFIX.length))?.catch(() => {});
  }
}
