// A step's marks in words, grouped by rule. A tap on one points it out on the drawing.

import { html, svg } from "../dom.js";
import { say } from "../language.js";
import { groups } from "../drawing/legend.js";
import { RULES, markAt, signOf } from "../drawing/marks.js";

const MAX_SENTENCES = 8; // beyond that, a group lists names, and tells of the one that is tapped
const ORDER = [...Object.keys(RULES), "", "former"];

const groupOf = ({ rule, former }) => (former ? "former" : rule);

export const sign = (rule) =>
  svg("svg", { class: "sign", viewBox: "-54 -54 108 108", "aria-hidden": "true" }, signOf(rule));

/** Returns null if the step's own text has said it all. */
export function rules({ marks, text }, floor = null, drawing = null) {
  const told = marks.filter((mark) => mark.text && !text.includes(mark.text));
  if (!told.length) return null;
  const findable = (mark) => drawing?.find && mark.boxes.length > 0;
  const brief = told.length > MAX_SENTENCES && told.every(findable);
  const entries = new Map();
  let found = null;

  function find(mark) {
    found = mark === found ? null : mark;
    drawing.find(found);
    for (const [other, { button }] of entries) button.setAttribute("aria-pressed", other === found);
    const { button, sentence } = entries.get(found) ?? {};
    if (sentence) sentence.textContent = found.text;
    button?.scrollIntoView({ block: "nearest" });
  }

  function entry(mark, sentence) {
    const words = html("span", { dir: "auto" }, brief ? mark.label : mark.text);
    const picture = !brief && mark.rule && !mark.former && sign(mark.rule);
    if (!findable(mark)) return html("li", { class: "told" }, picture, words);
    const attributes = { "aria-pressed": "false", onclick: () => find(mark) };
    entries.set(mark, { button: html("button", attributes, picture, words), sentence });
    return html("li", {}, entries.get(mark).button);
  }

  /** A rule, the names that have it, and the sentence of one of them. */
  function group(members) {
    const key = groupOf(members[0]);
    const other = key ? say("Before the update") : say("Marked");
    const name = key in RULES ? say(RULES[key].name) : other;
    const sentence = html("p", { dir: "auto", "aria-live": "polite" }, members[0].text);
    const heading = html("h2", {}, key in RULES && sign(key), name);
    const names = members.map((mark) => entry(mark, sentence));
    const row = html("div", { class: "names" }, heading, html("ul", {}, names));
    return html("div", {}, row, sentence);
  }

  if (drawing?.lens) {
    drawing.lens.tapped = (at) => find(markAt(floor, told, at) ?? null);
  }
  const sorted = [...told].sort((a, b) => ORDER.indexOf(groupOf(a)) - ORDER.indexOf(groupOf(b)));
  const content = brief
    ? html("div", { class: "groups" }, groups(sorted, groupOf).map(group))
    : html(
        "ul",
        {},
        sorted.map((mark) => entry(mark)),
      );
  const attributes = { class: "rules", role: "group", "aria-label": say("Rules"), tabindex: 0 };
  return html("div", attributes, content);
}
