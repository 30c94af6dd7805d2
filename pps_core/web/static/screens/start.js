// The page before a session: the study's welcome, and an ID that is typed, or comes in the link or
// on a card.

import * as api from "../api.js";
import { languageButtons } from "../chooser.js";
import { html, icon } from "../dom.js";
import { say, sayIn } from "../language.js";
import { forget, hasKey, joinById, joinByLink } from "../session.js";
import { sentence } from "../shell.js";
import { buttons, form, sheet } from "./parts.js";

/** Two people may type one name, and the second would land in the first one's session. */
function askIfSame(participant, beside) {
  const choice = (value, label, style) =>
    html("button", { class: style, onclick: () => dialog.close(value) }, label);
  const [before, after] = say("Someone has already begun on this device as “{id}”.").split("{id}");
  const dialog = html(
    "dialog",
    { "aria-labelledby": "same-title" },
    html("h2", { id: "same-title" }, say("Is that you?")),
    html("p", {}, before, html("bdi", {}, participant), after),
    buttons(choice("no", say("No, I am new")), choice("yes", say("Yes, go on"), "primary")),
  );
  beside.closest(".sheet").append(dialog);
  dialog.showModal();
  return new Promise((answered) => {
    dialog.onclose = () => {
      dialog.remove();
      answered(dialog.returnValue === "yes");
    };
  });
}

/** What was typed outlasts a change of language, which draws the page again. */
function line(id, label, attributes) {
  const input = html("input", {
    id,
    value: document.getElementById(id)?.value,
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "go",
    "aria-describedby": "start-problem",
    ...attributes,
  });
  return [html("label", { for: id }, label), input];
}

function byId({ login, limits }, scanned) {
  const [label, input] = line("participant", say("Participant ID"), { maxlength: limits.id });
  // The next worker must not be offered this one's code.
  const card = login === "card" ? line("card", say("Card code"), { autocomplete: "off" }) : [];
  if (scanned) {
    input.value = scanned.participant;
    card[1]?.setAttribute("value", "");
    requestAnimationFrame(() => card[1]?.focus());
  }
  const scan = scanned
    ? say("Now type the code that is printed on your card.")
    : say("Scan your card with this tablet's camera, or type what is printed on it.");
  async function request() {
    const participant = input.value.trim();
    const key = card[1]?.value.trim();
    if (participant && key) return { asked: { participant, key } };
    const known = hasKey(participant);
    if (participant && (!known || (await askIfSame(participant, input)))) {
      return { asked: joinById(participant), refused: () => known || forget(participant) };
    }
    input.focus();
    const taken = say(
      "That ID is taken. Type one of your own: add your surname or a number to it.",
    );
    throw new Error(participant ? taken : say("Type your participant ID first."));
  }
  const hint = login === "card" && html("p", { class: "hint" }, scan);
  return { fields: [hint, label, input, ...card], request };
}

function byLink() {
  const { join, missing } = joinByLink();
  const hint = html(
    "p",
    { class: "hint" },
    say("If you began earlier, you go on where you left off."),
  );
  return { fields: [hint], request: () => ({ asked: join }), missing };
}

/** Calls `joined({ participant, token })` once the person is in. A `scanned` card fills in the ID. */
export function start(welcome, { note, scanned, joined }) {
  const { fields, request, missing } = welcome.login === "prolific" ? byLink() : byId(welcome, scanned);
  const problem = html("p", { id: "start-problem", class: "problem", role: "alert" }, say(note));
  const button = html("button", { class: "primary" }, sayIn("button", "Start"), icon("east"));

  async function join(given) {
    button.disabled = true;
    problem.textContent = "";
    let asked, refused;
    try {
      ({ asked, refused } = given ? { asked: given } : await request());
      joined({ participant: asked.participant, token: (await api.join(asked)).token });
    } catch (error) {
      refused?.();
      problem.textContent = sentence(error.message);
      button.disabled = false;
    }
  }

  if (missing?.length) {
    problem.textContent = say(
      "This link lacks {parts}. Go back to Prolific, and open the study with the link there.",
      { parts: missing.join(", ") },
    );
  }
  const below = missing?.length ? problem : form({}, join, fields, problem, buttons(button));
  const element = sheet(welcome, below);
  element.classList.add("start");
  element.prepend(languageButtons() || icon("welcome"));
  if (scanned?.key) join(scanned);
  return element;
}
