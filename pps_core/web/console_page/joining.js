// Joining a record that is off the crew's list to the listed worker who made it.

import { html } from "../static/dom.js";
import * as api from "./api.js";
import { confirmation } from "./confirmation.js";
import { attempt } from "./view.js";

const words = (name) =>
  name
    .toLowerCase()
    .split(/[\s,.]+/)
    .sort()
    .join(" ");

export function joining({ workers }, { participant: record }) {
  const listed = workers.filter((worker) => worker.has_card);
  if (!listed.length) return null;
  const option = ({ participant, name }) =>
    html(
      "option",
      { value: participant, selected: words(name) === words(record) },
      name && name !== participant ? `${name} (${participant})` : participant,
    );
  const select = html(
    "select",
    { onchange: () => (start.disabled = !select.value) },
    html("option", { value: "" }, "Choose a worker"),
    listed.sort((a, b) => a.name.localeCompare(b.name)).map(option),
  );
  const { start, question } = confirmation({
    label: "Join…",
    question: [
      "Give this record to that worker? It cannot be undone.",
      " If they have trained under both IDs, the later verdict counts.",
    ],
    no: "Keep them apart",
    yes: "Join",
    action: () => attempt("Joining", () => api.join(record, select.value)),
  });
  start.disabled = !select.value;
  return html(
    "div",
    {},
    html("p", { class: "note" }, "This record is not on the crew's list, so no card opens it."),
    html("div", { class: "row" }, html("label", {}, "The same person as ", select), start),
    question,
  );
}
