// The course of a session: join, then show each step and send its answer, until the last.

import * as api from "./api.js";
import { sleep } from "./dom.js";
import { demonstration } from "./screens/demonstration.js";
import { question } from "./screens/question.js";
import { ranking } from "./screens/ranking.js";
import { consent, done, failure, notice } from "./screens/reading.js";
import { start } from "./screens/start.js";
import { survey } from "./screens/survey.js";
import { draftOf, forget, joinByLink, leave, recall, remember } from "./session.js";
import * as shell from "./shell.js";

// Each takes (step, { floor, draft, submit, stop, handOver }) and returns { element, update? }.
const SCREENS = { question, demonstration, notice, consent, survey, ranking, done };

const HEARTBEAT = 400; // milliseconds between polls while a robot performs
const ACKNOWLEDGE = 180; // milliseconds for which a tapped button stays lit

/** Reloading leaves nothing of the last person, on screen or in memory. */
function handOver() {
  leave();
  shell.clear();
  location.reload();
}

/** Send an answer, and return the step that follows. A reload meanwhile sends it again. */
async function send(session, answer) {
  remember({ ...session, unsent: answer });
  try {
    return await api.answer(session.token, answer);
  } catch (error) {
    if (error.status === 409) return await api.step(session.token); // answered in another tab
    throw error;
  } finally {
    if (recall()) remember(session);
  }
}

/** Keep a robot's demonstration alive and its screen current. Returns any step that replaces it. */
async function follow(session, step, screen) {
  let latest = step;
  while (latest.busy) {
    await sleep(HEARTBEAT);
    latest = await api.heartbeat(session.token);
    if (latest.number !== step.number) return latest;
    screen.update(latest);
  }
  return null;
}

/** Show a step, and return the next one. */
async function present(session, step, welcome) {
  const floor = step.task ? await api.floor(step.task) : null;
  let deliver = null; // set while an answer is awaited
  const submit = (value) => {
    const awaited = deliver !== null;
    deliver?.(value);
    deliver = null;
    return awaited;
  };
  const screen = SCREENS[step.kind](
    { ...step, title: step.title || welcome.title },
    {
      floor,
      draft: draftOf(step),
      submit,
      stop: () => api.stop(session.token),
      handOver: welcome.login === "prolific" ? null : handOver,
    },
  );
  shell.showStep(step, screen.element);
  const shown = performance.now();
  const replacement = await follow(session, step, screen);
  if (replacement) return replacement;

  for (;;) {
    const value = await new Promise((resolve) => (deliver = resolve));
    const answer = { number: step.number, value, seconds: (performance.now() - shown) / 1000 };
    shell.setSending(true);
    try {
      const [next] = await Promise.all([send(session, answer), sleep(ACKNOWLEDGE)]);
      if (step.kind === "consent" && !value) forget(session.participant);
      return next;
    } catch (error) {
      if (error.status !== 400) throw error;
      shell.setSending(false);
      shell.complain(error.message);
    }
  }
}

async function takePart(welcome, { participant, token, unsent, draft }) {
  const session = { participant, token };
  remember({ ...session, draft });
  shell.setParticipant(welcome.login === "prolific" ? "" : participant, handOver);
  let step = await (unsent ? send(session, unsent) : api.step(token));
  for (;;) step = await present(session, step, welcome);
}

async function main() {
  api.trouble.addEventListener("change", ({ detail }) => shell.setTrouble(detail));
  const [welcome, icons] = await Promise.all([api.welcome(), api.icons()]);
  shell.setUp(welcome.title, icons);
  if (welcome.login === "prolific" && recall()?.participant !== joinByLink().join.participant) {
    leave();
  }
  let note = "";
  for (;;) {
    const session =
      recall() ?? (await new Promise((joined) => shell.showAlone(start(welcome, note, joined))));
    try {
      await takePart(welcome, session);
    } catch (error) {
      if (error.status !== 401) throw error;
      leave();
      note = "That session has ended, or has moved to another device.";
    }
  }
}

// Back and Forward can bring back a page whose step is long past.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

main().catch((error) => {
  shell.showAlone(failure(error));
  if (!(error instanceof api.Refusal)) throw error;
});
