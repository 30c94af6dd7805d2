// A survey: its questions, each answered as text, and the checks that study/fields.py repeats.

import { html } from "../dom.js";
import { say, spell } from "../language.js";
import { FIELDS } from "./fields.js";
import { buttons, continueButton, form, sheet } from "./parts.js";

const NUMBER = /^-?\d+([.,]\d+)?$/;
const GROUPED = /^-?[1-9]\d{0,2}([.,])\d{3}$/; // as 2,500, which may be 2.5 or 2500

function numberFault({ low, high, step }, text) {
  if (!NUMBER.test(text)) return say("Please type a number.");
  const mark = text.match(GROUPED)?.[1];
  if (mark === "," || (mark && spell(1e6).includes(mark))) {
    const part = text.endsWith("0") ? text.replace(/[.,]?0+$/, "") : `${text}0`;
    const meanings = { whole: text.replace(mark, ""), part };
    return say("This can be read in two ways. Please type {whole} or {part}.", meanings);
  }
  const number = Number(text.replace(",", "."));
  if (number < (low ?? number)) return say("The lowest answer is {number}.", { number: low });
  if (number > (high ?? number)) return say("The highest answer is {number}.", { number: high });
  const steps = step ? (number - (low ?? 0)) / step : 0;
  if (Math.abs(steps - Math.round(steps)) < 1e-6) return "";
  if (step === 1 && Number.isInteger(low ?? 0)) return say("Please type a whole number.");
  return say("Please answer in steps of {step}, from {number}.", { step, number: low ?? 0 });
}

function fault(field, value) {
  if (!value) return field.required ? say("Please answer this question.") : "";
  return field.kind === "number" ? numberFault(field, value) : "";
}

function entry(field, index, given = "") {
  const id = `field-${index}`;
  const optional = !field.required && html("span", { class: "hint" }, " ", say("(optional)"));
  const { element, read } = FIELDS[field.kind](field, id, [field.label, optional], given);
  const problem = html("p", { id: `${id}-problem`, class: "problem" });
  element.classList.add("field");
  element.append(problem);
  element.addEventListener("input", () => (problem.textContent = ""));
  return { field, element, read, check: () => !(problem.textContent = fault(field, read())) };
}

/** The rows of a grid stand together, under its heading. */
function inGrids(entries) {
  const parts = [];
  const gridOf = ({ group, options, anchors }) => String([group, options, anchors]);
  entries.forEach(({ field, element }, index) => {
    if (!field.group) return parts.push(element);
    if (!index || gridOf(entries[index - 1].field) !== gridOf(field)) {
      parts.push(html("fieldset", { class: "grid" }, html("legend", {}, field.group)));
    }
    parts.at(-1).append(element);
  });
  return parts;
}

export function survey(step, { draft, submit, limits }) {
  const entries = step.fields.map((field, index) => {
    const { options: values } = step.original.fields[index];
    return entry({ ...field, values, longest: limits.text }, index, draft.value?.[index]);
  });
  const values = () => entries.map(({ read }) => read());
  function send() {
    const [faulty] = entries.filter(({ check }) => !check());
    if (!faulty) return submit(values());
    faulty.element.querySelector("input, textarea").focus({ preventScroll: true });
    faulty.element.scrollIntoView({ block: "center" });
  }
  const save = () => draft.save(values());
  const keeping = { oninput: save, onclick: save }; // Clear makes no input event
  return { element: sheet(step, form(keeping, send, inGrids(entries), buttons(continueButton()))) };
}
