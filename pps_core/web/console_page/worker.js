// One worker on the crew page: their card, their evidence, and what the trainer can do for them.

import { byId, html } from "../static/dom.js";
import * as api from "./api.js";
import { confirmation, withdrawal } from "./confirmation.js";
import { cardOf, evidenceOf, printSheets } from "./sheets.js";
import { attempt, redraw } from "./view.js";

function panel(crew, worker) {
  const { participant, name, has_card: hasCard } = worker;
  const sheets = html("div");
  const fill = async () => {
    const card = hasCard && (await cardOf(crew, worker));
    const folded = card ? [html("details", {}, html("summary", {}, "Show the card"), card)] : [];
    sheets.replaceChildren(...folded, await evidenceOf(crew, worker));
  };
  const printing = (label, sheet) =>
    html("button", { onclick: () => printSheets(crew, [worker], sheet) }, label);
  const revocation = confirmation({
    label: "Revoke the card…",
    question: [
      "The card stops working at once, and there is a new one to print. Their record stays.",
    ],
    no: "Keep the card",
    yes: "Revoke",
    action: () => attempt("Revoking", () => api.revoke(participant).then(fill)),
  });
  const erasure = withdrawal(participant);
  const forCards = hasCard ? [printing("Print the card", cardOf), revocation.start] : [];
  attempt("Reading the record", fill);
  return [
    html("h2", { id: "worker-title", tabindex: -1 }, html("bdi", {}, name || participant)),
    html(
      "div",
      { class: "row" },
      printing("Print the evidence", evidenceOf),
      forCards,
      erasure.start,
    ),
    revocation.question,
    erasure.question,
    sheets,
  ];
}

export function showWorker(crew, selected) {
  const worker = crew.workers.find(({ participant }) => participant === selected) ?? null;
  byId("worker").hidden = !worker;
  redraw(byId("worker"), worker, () => (worker ? panel(crew, worker) : []));
}
