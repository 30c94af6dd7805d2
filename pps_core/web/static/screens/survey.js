// A survey: choices, numbers and free text, each answered as text.

import { html } from "../dom.js";
import { buttons, continueButton, form, sheet } from "./parts.js";

const MAX_TEXT = 2000; // as in study/steps.py
const SHORT_OPTION = 26; // characters, up to which options stand side by side

function choice(field, id, caption, given) {
  const inputs = field.options.map((value) => html("input", { type: "radio", name: id, value }));
  inputs.forEach((input) => (input.checked = input.value === given));
  const options = inputs.map((input) => html("label", { class: "option" }, input, input.value));
  const clear = () => inputs.forEach((input) => (input.checked = false));
  const short = field.options.every((option) => option.length <= SHORT_OPTION);
  return {
    element: html(
      "fieldset",
      { "aria-describedby": `${id}-problem` },
      html("legend", {}, caption),
      html(
        "div",
        { class: short ? "options" : "options long" },
        options,
        !field.required &&
          html("button", { type: "button", class: "quiet", onclick: clear }, "Clear"),
      ),
    ),
    read: () => inputs.find((input) => input.checked)?.value ?? "",
  };
}

function typed(field, id, caption, given) {
  const isNumber = field.kind === "number";
  const shared = { id, maxlength: MAX_TEXT, "aria-describedby": `${id}-problem` };
  const input = isNumber
    ? html("input", { ...shared, class: "number", inputmode: "decimal" })
    : html("textarea", { ...shared, rows: 3, dir: "auto" });
  input.value = given;
  return {
    element: html("div", {}, html("label", { for: id }, caption), input),
    read: () => input.value.trim(),
  };
}

function fault(field, value) {
  if (!value) return field.required ? "Please answer this question." : "";
  if (field.kind === "number" && !/^-?\d+([.,]\d+)?$/.test(value)) return "Please type a number.";
  return "";
}

function entry(field, index, given = "") {
  const id = `field-${index}`;
  const caption = [field.label, !field.required && html("span", { class: "hint" }, " (optional)")];
  const { element, read } = (field.kind === "choice" ? choice : typed)(field, id, caption, given);
  const problem = html("p", { id: `${id}-problem`, class: "problem" });
  element.classList.add("field");
  element.append(problem);
  element.addEventListener("input", () => (problem.textContent = ""));
  return { element, read, check: () => !(problem.textContent = fault(field, read())) };
}

export function survey(step, { draft, submit }) {
  const entries = step.fields.map((field, index) => entry(field, index, draft.value?.[index]));
  const values = () => entries.map(({ read }) => read());
  function send() {
    const [faulty] = entries.filter(({ check }) => !check());
    if (!faulty) return submit(values());
    faulty.element.querySelector("input, textarea").focus({ preventScroll: true });
    faulty.element.scrollIntoView({ block: "center" });
  }
  const fields = entries.map(({ element }) => element);
  const save = () => draft.save(values());
  const keeping = { oninput: save, onclick: save }; // Clear makes no input event
  return { element: sheet(step, form(keeping, send, fields, buttons(continueButton()))) };
}
