// The course of a session: join, then show each step and send its answer, until the last.

import * as api from "./api.js";
import { sleep } from "./dom.js";
import * as outbox from "./outbox.js";
import { demonstration } from "./screens/demonstration.js";
import { question } from "./screens/question.js";
import { ranking } from "./screens/ranking.js";
import { consent, done, failure, notice } from "./screens/reading.js";
import { route } from "./screens/route.js";
import { start } from "./screens/start.js";
import { survey } from "./screens/survey.js";
import { draftOf, joinByLink, leave, recall, remember } from "./session.js";
import * as shell from "./shell.js";

// Each takes (step, { floor, draft, submit, stop, handOver }) and returns { element, update? }.
const SCREENS = { question, route, demonstration, notice, consent, survey, ranking, done };

const HEARTBEAT = 400; // milliseconds between polls while a robot performs
const ACKNOWLEDGE = 180; // milliseconds for which a tapped button stays lit

const OUTDATED = "That step had already been answered in another window, so that answer counts.";

/** The step that follows an answer on its way. If it came too late, that step says so. */
async function after(session, sending, number) {
  try {
    return await sending;
  } catch (error) {
    if (error.status !== 409) throw error;
    const current = await api.step(session.token);
    const feedback = current.number === number ? shell.sentence(error.message) : OUTDATED;
    return { ...current, feedback };
  }
}

/** Keep a robot's demonstration alive and its screen current. Returns any step that replaces it. */
async function follow(session, step, screen) {
  let latest = step;
  while (latest.busy) {
    await session.during(sleep(HEARTBEAT));
    latest = await session.during(api.heartbeat(session.token));
    if (latest.number !== step.number) return latest;
    screen.update(latest);
  }
  return null;
}

/** Show a step, and return the next one. */
async function present(session, step, welcome) {
  const floor = step.task ? await session.during(api.floor(step.task)) : null;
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
      handOver: welcome.login === "prolific" ? null : session.handOver,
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
      const sending = after(session, outbox.send(session, answer), step.number);
      const [next] = await session.during(Promise.all([sending, sleep(ACKNOWLEDGE)]));
      if (value === false) leave();
      return next;
    } catch (error) {
      if (error.status !== 400) throw error;
      shell.setSending(false);
      shell.complain(error.message);
    }
  }
}

/** Returns when the tablet is handed over, which needs no network. */
function takePart(welcome, { participant, token, draft }) {
  remember({ participant, token, draft });
  api.forgetFloors();
  return new Promise((handedOver, failed) => {
    let over = false;
    const session = {
      participant,
      token,
      // Every wait goes through this, so that nothing of theirs comes back once they have left.
      during: (promise) =>
        new Promise((resolve, reject) => {
          promise.then(
            (value) => over || resolve(value),
            (error) => over || reject(error),
          );
        }),
      handOver() {
        over = true;
        leave();
        handedOver();
      },
    };
    shell.setParticipant(welcome.login === "prolific" ? "" : participant, session.handOver);
    course(session, welcome).catch(failed);
  });
}

async function course(session, welcome) {
  const current = () => api.step(session.token);
  const unsent = outbox.deliver(session.token);
  const refused = (error) => (error.status === 400 ? current() : Promise.reject(error));
  let step = await session.during(unsent ? after(session, unsent).catch(refused) : current());
  for (;;) step = await present(session, step, welcome);
}

async function main() {
  api.trouble.addEventListener("change", ({ detail }) => shell.setTrouble(detail));
  const [welcome, icons] = await Promise.all([api.welcome(), api.icons()]);
  shell.setUp(welcome.title, icons);
  if (welcome.login === "prolific" && recall()?.participant !== joinByLink().join.participant) {
    leave();
  }
  outbox.deliverAll();
  let note = "";
  for (;;) {
    const session =
      recall() ?? (await new Promise((joined) => shell.showAlone(start(welcome, note, joined))));
    try {
      await takePart(welcome, session);
      note = "";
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
