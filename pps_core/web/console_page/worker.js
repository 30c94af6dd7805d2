// One worker on the crew page: their card, their evidence, and what the trainer can do for them.

import { byId, html } from "../static/dom.js";
import * as api from "./api.js";
import { confirmation, withdrawal } from "./confirmation.js";
import { joining } from "./joining.js";
import { cardOf, evidenceOf, printSheets } from "./sheets.js";
import { attempt, redraw } from "./view.js";

function panel(crew, worker) {
  const { participant, name, has_card: hasCard } = worker;
  const sheets = html("div");
  const fill = async () => sheets.replaceChildren(await evidenceOf(crew, worker));
  const card = html("div");
  const showCard = () =>
    attempt("Making a card", async () => card.replaceChildren(await cardOf(crew, worker)));
  const printing = (label, sheet) =>
    html("button", { onclick: () => printSheets(crew, [worker], sheet) }, label);
  const revocation = confirmation({
    label: "Revoke the cards…",
    question: [
      "All their cards stop working at once, until you print a new one. Their record stays.",
    ],
    no: "Keep the cards",
    yes: "Revoke",
    action: () =>
      attempt("Revoking", () => api.revoke(participant).then(() => card.replaceChildren())),
  });
  const erasure = withdrawal(participant);
  const forCards = hasCard
    ? [
        printing("Print a card", cardOf),
        html("button", { onclick: showCard }, "Show a card"),
        revocation.start,
      ]
    : [];
  attempt("Reading the record", fill);
  return [
    html("h2", { id: "worker-title", tabindex: -1 }, html("bdi", {}, name || participant)),
    html(
      "div",
      { class: "row" },
      worker.referred &&
        html(
          "button",
          { class: "primary", onclick: () => attempt("Releasing", () => api.clear(participant)) },
          "Let them go on",
        ),
      printing("Print the evidence", evidenceOf),
      forCards,
      erasure.start,
    ),
    revocation.question,
    erasure.question,
    !hasCard && joining(crew, worker),
    card,
    sheets,
  ];
}

export function showWorker(crew, selected) {
  const worker = crew.workers.find(({ participant }) => participant === selected) ?? null;
  byId("worker").hidden = !worker;
  const listed = crew.workers.filter(({ has_card: hasCard }) => hasCard).length;
  redraw(byId("worker"), [worker, listed], () => (worker ? panel(crew, worker) : []));
}
