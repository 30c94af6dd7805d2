// The fields of the chosen zone or goal. Each is sent when it is left, as one step to undo.

import { html } from "../static/dom.js";
import { RULES } from "../static/drawing/marks.js";
import { cornersOf, isAstray, shapeOf } from "./geometry.js";
import { remarks } from "./lists.js";

const ORIGINS = {
  keepout: "A region of the keep-out mask",
  speed: "A region of the speed mask",
  graph: "A part of the route graph",
};
const PRESENCE = { until_done: "A job to do", sometimes: "There or not", always: "Always there" };
const CODE = /^[a-z]{2,3}([-_][a-z0-9]{2,4})*$/i;

const added = []; // languages that have a field, though nothing is written in them yet
let unfolded = false;

/** `send(value)` gets the trimmed text, or a number. */
function field(id, words, value, send, attributes = {}) {
  const onchange = ({ target }) => {
    if (!target.reportValidity()) return;
    send(target.type === "number" ? target.valueAsNumber : target.value.trim());
  };
  const input = html("input", {
    id,
    value,
    onchange,
    autocomplete: "off",
    dir: "auto",
    ...attributes,
  });
  return html("label", {}, words, input);
}

function menu(id, words, value, options, send) {
  const option = ([key, text]) => html("option", { value: key, selected: key === value }, text);
  const onchange = ({ target }) => send(target.value);
  return html("label", {}, words, html("select", { id, onchange }, options.map(option)));
}

const wordings = ({ values: { label } }) =>
  typeof label === "string" ? { en: label } : (label ?? {});

function languageName(code) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code.replace("_", "-"));
  } catch {
    return code;
  }
}

function labels(page, thing) {
  const write = (code) => (text) =>
    page.change(thing, (now) => {
      const given = Object.entries({ ...wordings(now), [code]: text }).filter(([, words]) => words);
      if (!given.length) return { label: null };
      const plain = given.length === 1 && given[0][0] === "en";
      return { label: plain ? given[0][1] : Object.fromEntries(given) };
    });
  const entry = (code, words) => {
    const attributes = { maxlength: 80, placeholder: code === "en" && "The same as the name" };
    return field(`label-${code}`, words, wordings(thing)[code], write(code), attributes);
  };
  const used = page.site.things.flatMap((other) => Object.keys(wordings(other)));
  const others = [...new Set([...used, ...page.site.languages, ...added])].filter(
    (c) => c !== "en",
  );
  const add = (code) => {
    if (CODE.test(code)) added.push(code);
    else page.fail("give a language's code, such as fr or pt-BR");
    page.draw();
  };
  return [
    entry("en", "Label"),
    html(
      "details",
      { open: unfolded, ontoggle: ({ target }) => (unfolded = target.open) },
      html("summary", {}, "The label in other languages"),
      others.map((code) => entry(code, languageName(code))),
      field("language", "Another", "", add, { placeholder: "Its code, such as fr" }),
    ),
  ];
}

/** Its wordings in other languages stay as they are. */
function hazard(page, thing) {
  const given = ({ values }) =>
    typeof values.hazard === "object" ? values.hazard : { en: values.hazard };
  const write = (text) =>
    page.change(thing, (now) => {
      const [first, ...others] = Object.keys(given(now));
      return { hazard: text && others.length ? { ...given(now), [first]: text } : text || null };
    });
  const attributes = { maxlength: 300, placeholder: "Why people must take care here, if so" };
  return field("hazard", "Hazard", Object.values(given(thing))[0], write, attributes);
}

function zoneFields({ site }, thing, send) {
  const { rule, pace, source, values } = thing;
  if (source === "graph" || (values.at && !source)) return [];
  const rules = site.rules.map((key) => [key, RULES[key].name]);
  const number = (min) => ({ type: "number", min, max: 99, step: "any", required: true });
  const percent = Number((100 * (values.pace ?? pace)).toFixed(1));
  const slow = (value) => send({ pace: Number((value / 100).toFixed(4)) });
  const greyed = rule === "avoid" && !source;
  return [
    menu("rule", "Rule", rule, rules, (rule) => send({ rule, pace: null, cost: null })),
    rule === "slow" && field("pace", "% of full speed", percent, slow, number(5)),
    greyed &&
      field("cost", "Cost, 1 to 99", values.cost, (cost) => send({ cost }), {
        ...number(1),
        step: 1,
      }),
  ];
}

function goalFields({ site }, { values }, send) {
  const icons = Object.keys(site.icons).map((icon) => [icon, icon.replace("_", " ")]);
  const presence = (presence) => send({ presence });
  return [
    menu("icon", "Icon", values.icon, icons, (icon) => send({ icon })),
    field("badge", "Badge", values.badge, (badge) => send({ badge: badge || null }), {
      maxlength: 3,
    }),
    !site.masks && menu("presence", "Kind", values.presence, Object.entries(PRESENCE), presence),
  ];
}

function whereabouts({ floor }, thing) {
  if (isAstray(floor, thing)) return "Click the map to put it there";
  const shape = shapeOf(thing);
  if (!shape) return ORIGINS[thing.source] ?? "A name that no region has now";
  if (shape.at) return `At [${shape.at.join(", ")}]`;
  if (shape.polygon) return "Drag a small dot to add a corner; double-click a corner to remove it";
  const [first, , last] = cornersOf(shape).map((place) => place.map((v) => Number(v.toFixed(3))));
  return `From [${first.join(", ")}] to [${last.join(", ")}]`;
}

export function form(page, thing) {
  const send = (values) => page.change(thing, values);
  const heading = [
    html("h2", { dir: "auto" }, thing.name),
    html(
      "p",
      { class: "hint" },
      whereabouts(page.site, thing),
      thing.fixed && `: ${thing.fixed}`,
      ".",
    ),
    html("div", {}, remarks(page, thing)),
  ];
  if (thing.fixed) return heading;
  const painted = ["keepout", "speed"].includes(thing.source);
  const buttons = [
    painted &&
      html(
        "button",
        { id: "reshape", type: "button", onclick: () => send({ rule: thing.rule }) },
        "Move or reshape",
      ),
    thing.source !== "graph" &&
      html(
        "button",
        { id: "delete", type: "button", class: "risky", onclick: () => page.remove(thing) },
        "Delete",
      ),
  ];
  return [
    ...heading,
    field("name", "Name", thing.name, (name) => send({ name }), { maxlength: 80, required: true }),
    html("div", {}, (thing.kind === "zone" ? zoneFields : goalFields)(page, thing, send)),
    ...(thing.kind === "zone" && page.site.masks ? [hazard(page, thing)] : []),
    ...labels(page, thing),
    html("div", { class: "row" }, buttons),
  ];
}
