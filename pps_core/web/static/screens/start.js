// The page before a session: the study's welcome, and an ID that is typed or comes in the link.

import * as api from "../api.js";
import { html, icon } from "../dom.js";
import { joinById, joinByLink } from "../session.js";
import { sentence } from "../shell.js";
import { buttons, form, sheet } from "./parts.js";

const MAX_ID = 100; // as in study/steps.py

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
  const request = () => {
    if (input.value.trim()) return joinById(input.value.trim());
    input.focus();
    throw new Error("Type your participant ID first.");
  };
  return { fields: [html("label", { for: input.id }, "Participant ID"), input], request };
}

function byLink() {
  const { join, missing } = joinByLink();
  const hint = html("p", { class: "hint" }, "If you began earlier, you go on where you left off.");
  return { fields: [hint], request: () => join, missing };
}

/** Calls `joined({ participant, token })` once the server has admitted the person. */
export function start(welcome, note, joined) {
  const { fields, request, missing } = welcome.login === "prolific" ? byLink() : byId();
  const problem = html("p", { id: "start-problem", class: "problem", role: "alert" }, note);
  const button = html("button", { class: "primary" }, "Start", icon("east"));

  async function join() {
    button.disabled = true;
    problem.textContent = "";
    try {
      const asked = request();
      joined({ participant: asked.participant, token: (await api.join(asked)).token });
    } catch (error) {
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
