// Asking before what cannot be undone. No modal dialog does, since it would cover the stop button.

import { html } from "../static/dom.js";
import * as api from "./api.js";
import { attempt } from "./view.js";

/** Returns the button that asks, and the question, which closes as soon as it is answered. */
export function confirmation({ label, question: words, no, yes, action }) {
  const ask = (asking) => {
    question.hidden = !asking;
    (asking ? keep : start).focus();
  };
  const agree = () => {
    ask(false);
    action();
  };
  const start = html("button", { class: "risky", onclick: () => ask(true) }, label);
  const keep = html("button", { onclick: () => ask(false) }, no);
  const question = html(
    "div",
    { class: "confirm", hidden: true, role: "group", "aria-label": label },
    html("p", {}, words),
    html("div", { class: "row" }, keep, html("button", { class: "danger", onclick: agree }, yes)),
  );
  return { start, question };
}

export const withdrawal = (participant) =>
  confirmation({
    label: "Withdraw…",
    question: [
      "Erase ",
      html("bdi", {}, participant),
      " and all their answers? This cannot be undone.",
      " Exports and backups made earlier still hold them.",
    ],
    no: "Keep the data",
    yes: "Erase for good",
    action: () => attempt("Withdrawal", () => api.withdraw(participant)),
  });
