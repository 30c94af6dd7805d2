// The page before a session: the study's welcome, and an ID that is typed or comes in the link.

import * as api from "../api.js";
import { html, icon } from "../dom.js";
import { forgetKey, hasKey, joinById, joinByLink } from "../session.js";
import { sentence } from "../shell.js";
import { buttons, form, sheet } from "./parts.js";

const MAX_ID = 100; // as in study/steps.py

/** Two people may type one name, and the second would land in the first one's session. */
function askIfSame(participant, beside) {
  const choice = (value, label, style) =>
    html("button", { class: style, onclick: () => dialog.close(value) }, label);
  const dialog = html(
    "dialog",
    { "aria-labelledby": "same-title" },
    html("h2", { id: "same-title" }, "Is that you?"),
    html(
      "p",
      {},
      "Someone has already begun on this device as “",
      html("bdi", {}, participant),
      "”.",
    ),
    buttons(choice("no", "No, I am new"), choice("yes", "Yes, go on", "primary")),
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

function byId() {
  const input = html("input", {
    id: "participant",
    maxlength: MAX_ID,
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "go",
    "aria-describedby": "start-problem",
  });
  async function request() {
    const participant = input.value.trim();
    const known = hasKey(participant);
    if (participant && (!known || (await askIfSame(participant, input)))) {
      return { asked: joinById(participant), refused: () => known || forgetKey(participant) };
    }
    input.focus();
    const taken = "That ID is taken. Type one of your own: add your surname or a number to it.";
    throw new Error(participant ? taken : "Type your participant ID first.");
  }
  return { fields: [html("label", { for: input.id }, "Participant ID"), input], request };
}

function byLink() {
  const { join, missing } = joinByLink();
  const hint = html("p", { class: "hint" }, "If you began earlier, you go on where you left off.");
  return { fields: [hint], request: () => ({ asked: join }), missing };
}

/** Calls `joined({ participant, token })` once the server has admitted the person. */
export function start(welcome, note, joined) {
  const { fields, request, missing } = welcome.login === "prolific" ? byLink() : byId();
  const problem = html("p", { id: "start-problem", class: "problem", role: "alert" }, note);
  const button = html("button", { class: "primary" }, "Start", icon("east"));

  async function join() {
    button.disabled = true;
    problem.textContent = "";
    let asked, refused;
    try {
      ({ asked, refused } = await request());
      joined({ participant: asked.participant, token: (await api.join(asked)).token });
    } catch (error) {
      refused?.();
      problem.textContent = sentence(error.message);
      button.disabled = false;
    }
  }

  if (missing?.length) {
    problem.textContent =
      `This link lacks ${missing.join(", ")}. ` +
      "Go back to Prolific, and open the study with the link there.";
  }
  const below = missing?.length ? problem : form({}, join, fields, problem, buttons(button));
  const element = sheet(welcome, below);
  element.classList.add("start");
  element.prepend(icon("welcome"));
  return element;
}
