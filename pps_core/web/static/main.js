// The course of a session: join, then show each step and send its answer, until the last.

import * as api from "./api.js";
import { offer, prefer, whenChosen } from "./chooser.js";
import { sleep } from "./dom.js";
import { language, say, translated } from "./language.js";
import * as outbox from "./outbox.js";
import { demonstration } from "./screens/demonstration.js";
import { question } from "./screens/question.js";
import { ranking } from "./screens/ranking.js";
import { consent, done, failure, notice } from "./screens/reading.js";
import { route } from "./screens/route.js";
import { select } from "./screens/select.js";
import { start } from "./screens/start.js";
import { survey } from "./screens/survey.js";
import * as device from "./session.js";
import * as shell from "./shell.js";

// Each takes (step, { floor, draft, limits, submit, stop, handOver }), both in the reader's
// language, and returns { element, update? }.
const SCREENS = { question, route, select, demonstration, notice, consent, survey, ranking, done };

let card = device.takeCard(); // one that was scanned, and is yet to be used

const HEARTBEAT = 400; // milliseconds between polls while a robot performs
const WAITING = 3000; // and while someone waits for their trainer to let them go on
const ACKNOWLEDGE = 180; // milliseconds for which a tapped button stays lit

const OUTDATED = say(
  "That step had already been answered in another window, so that answer counts.",
);

/** The step that follows an answer on its way. If it came too late, that step says so. */
async function after(session, sending, number) {
  try {
    return await sending;
  } catch (error) {
    if (error.status !== 409) throw error;
    api.forgetFloors();
    const current = await api.step(session.token);
    if (current.number === number) return { ...current, remark: shell.sentence(error.message) };
    return current.kind === "done" ? current : { ...current, remark: OUTDATED };
  }
}

const waitsForTrainer = ({ ready, again }) => ready === false && !again;

/** Keep a robot's demonstration alive and its screen current. Returns any step that replaces it. */
async function follow(session, step, update) {
  let latest = step;
  while (latest.busy || waitsForTrainer(latest)) {
    await session.during(sleep(latest.busy ? HEARTBEAT : WAITING));
    latest = await session.during(api.heartbeat(session.token));
    if (latest.number !== step.number) return latest;
    if (step.busy) update(latest);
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
  let screen;
  let latest = step;
  function show() {
    const worded = translated(latest);
    const title = worded.title || translated(welcome).title;
    screen = SCREENS[step.kind](
      { ...worded, title, ...(step.remark && { feedback: say(step.remark), result: "" }) },
      {
        floor: floor && translated(floor),
        draft: device.draftOf(step),
        limits: welcome.limits,
        submit,
        stop: () => api.stop(session.token),
        handOver: welcome.login === "prolific" ? null : session.handOver,
      },
    );
    shell.showStep(step, screen.element);
  }
  whenChosen(() => {
    if (device.recall()) device.keepLanguage(session.participant, language()); // unless they declined
    show();
  });
  show();
  const shown = performance.now();
  const replacement = await follow(session, step, (now) => screen.update((latest = now)));
  if (replacement) return replacement;

  for (;;) {
    const value = await new Promise((resolve) => (deliver = resolve));
    const seconds = (performance.now() - shown) / 1000;
    const answer = { number: step.number, value, seconds, language: language() };
    shell.setSending(true);
    try {
      const sending = after(session, outbox.send(session, answer), step.number);
      const [next] = await session.during(Promise.all([sending, sleep(ACKNOWLEDGE)]));
      if (value === false) device.leave();
      if (step.kind === "done") api.forgetFloors();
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
  device.remember({ participant, token, draft });
  prefer(device.languageOf(participant), language());
  whenChosen(() => {});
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
        device.leave();
        handedOver();
      },
    };
    shell.setParticipant(welcome.login === "prolific" ? "" : participant, session.handOver);
    onhashchange = () => (card = device.takeCard()) && session.handOver();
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

/** The start page, until someone has joined. A language that they choose on it is kept for them. */
function admit(welcome, note) {
  return new Promise((admitted) => {
    let chosen = false;
    const joined = (session) => {
      if (chosen) device.keepLanguage(session.participant, language());
      admitted(session);
    };
    const show = (scanned) =>
      shell.showAlone(start(translated(welcome), { note, scanned, joined }));
    const begin = () => {
      if (card) prefer(card.lang, chosen && language());
      show(card?.join);
      card = null;
    };
    whenChosen(() => {
      chosen = true;
      show();
    });
    onhashchange = () => (card = device.takeCard()) && begin();
    begin();
  });
}

async function main() {
  api.trouble.addEventListener("change", ({ detail }) => shell.setTrouble(detail));
  const [welcome, icons] = await Promise.all([api.welcome(), api.icons()]);
  offer(welcome);
  prefer();
  shell.setUp(welcome, icons);
  const linked = welcome.login === "prolific" && device.joinByLink().join.participant;
  const other = linked !== false && (device.isNewLink() || device.recall()?.participant !== linked);
  if (card || other) device.leave();
  outbox.deliverAll();
  let note = "";
  for (;;) {
    const session = device.recall() ?? (await admit(welcome, note));
    try {
      await takePart(welcome, session);
      note = "";
      prefer();
    } catch (error) {
      if (error.status !== 401) throw error;
      device.leave();
      note = say("That session has ended, or has moved to another device.");
    }
  }
}

// Back and Forward can bring back a page whose step is long past.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

main().catch((error) => {
  shell.showAlone(failure(error));
  if (!(error instanceof api.Refusal)) throw error;
});
