// What surrounds every screen: the bar, the trouble banner, and the guard against double taps.

import { byId, html, setText, useIcons } from "./dom.js";

const GUARD = 400; // milliseconds for which a new step ignores taps

const main = byId("main");
let guard;
let trouble = "";

/** The server's one-line messages start in lower case and have no full stop. */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.?!]$/.test(message) ? "" : ".");
}

export function setUp(title, icons) {
  document.title = byId("study").textContent = title;
  useIcons(icons);
}

/** Name the person in the bar, on a button that lets another take over. "" hides it. */
export function setParticipant(participant, handOver) {
  const button = byId("switch");
  button.hidden = !participant;
  button.replaceChildren(html("bdi", {}, participant), html("span", {}, "Not you?"));
  button.onclick = () => byId("switch-dialog").showModal();
  byId("switch-confirm").onclick = handOver;
}

function show(element) {
  clearTimeout(guard);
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
  const kept = main.dataset.state === "sending" ? "Your answer is kept on this device. " : "";
  setText(byId("trouble"), reason && `${sentence(reason)} ${kept}Trying again…`);
}
