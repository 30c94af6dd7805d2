// What surrounds every screen: the bar, the trouble banner, and the guard against double taps.

import { fillLanguageList } from "./chooser.js";
import { byId, html, setText, useIcons } from "./dom.js";
import { say, translated } from "./language.js";

const GUARD = 400; // milliseconds for which a new step ignores taps

const main = byId("main");
let guard;
let trouble = "";
let welcome = null;

/** The server's one-line messages start in lower case and have no full stop. */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.?!]$/.test(message) ? "" : ".");
}

export function setUp(study, icons) {
  welcome = study;
  useIcons(icons);
}

/** All that is outside the screen, in the reader's language. */
function word() {
  document.title = translated(welcome).title;
  const texts = {
    study: document.title,
    "switch-label": say("Not you?"),
    "switch-title": say("Hand the tablet to someone else?"),
    "switch-text":
      welcome.login === "card"
        ? say("Your answers so far are kept. Scan your card again to go on.")
        : say("Your answers so far are kept. Enter your ID on this tablet again to go on."),
    "switch-stay": say("Stay here"),
    "switch-confirm": say("Hand over"),
  };
  for (const [id, text] of Object.entries(texts)) setText(byId(id), text);
  byId("progress").setAttribute("aria-label", say("Progress through the study"));
  main.style.setProperty("--more", JSON.stringify(say("More below ↓")));
  fillLanguageList(byId("language"));
}

/** Name the person in the bar, on a button that lets another take over. "" hides it. */
export function setParticipant(participant, handOver) {
  const button = byId("switch");
  button.hidden = !participant;
  button.firstElementChild.textContent = participant;
  button.onclick = () => byId("switch-dialog").showModal();
  byId("switch-confirm").onclick = handOver;
}

function show(element) {
  clearTimeout(guard);
  if (welcome) word();
  byId("language").disabled = false;
  main.replaceChildren(element);
  main.scrollTop = 0;
  // Focus on the heading reads the step out, and a held Enter key then answers nothing.
  const heading = element.querySelector("h1");
  heading.tabIndex = -1;
  if (byId("feedback")) heading.setAttribute("aria-describedby", "feedback");
  heading.focus({ preventScroll: true });
  sizes.disconnect();
  for (const part of [main, element, ...element.querySelectorAll(".board")]) sizes.observe(part);
}

/** Say that there is more below, wherever something scrolls: a touch screen shows no scroll bar. */
function hintAtMore() {
  for (const part of [main, ...main.querySelectorAll(".rules")]) {
    part.classList.toggle("more", part.scrollHeight - part.scrollTop - part.clientHeight > 24);
  }
}
const sizes = new ResizeObserver(hintAtMore);
main.addEventListener("scroll", hintAtMore, { capture: true });

export function showStep(step, element) {
  byId("bar").hidden = false;
  byId("progress").value = step.progress;
  show(element);
  Object.assign(main.dataset, { kind: step.kind, number: step.number, state: "arriving" });
  guard = setTimeout(() => (main.dataset.state = "ready"), GUARD);
}

/** Show a screen that belongs to no session. */
export function showAlone(element) {
  byId("bar").hidden = true;
  setParticipant("", null);
  show(element);
  Object.assign(main.dataset, { kind: "start", number: "", state: "ready" });
  setTrouble(trouble);
}

export function setSending(sending) {
  clearTimeout(guard);
  byId("language").disabled = sending;
  main.dataset.state = sending ? "sending" : "ready";
}

/** Say why an answer was refused, beside the buttons that sent it. */
export function complain(message) {
  main.querySelector(".refusal")?.remove();
  const line = html("p", { class: "problem refusal", role: "alert" }, sentence(message));
  main.querySelector(".buttons, .choices").before(line);
}

export function setTrouble(reason) {
  trouble = reason;
  const kept = main.dataset.state === "sending" ? [say("Your answer is kept on this device.")] : [];
  setText(byId("trouble"), reason && [sentence(reason), ...kept, say("Trying again…")].join(" "));
}
