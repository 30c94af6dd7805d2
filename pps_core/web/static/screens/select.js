// "Tap every area that…": on the map, or in a list that a keyboard and a screen reader can use.

import { html, icon, setText } from "../dom.js";
import { say, sayCount } from "../language.js";
import { draw } from "../drawing/draw.js";
import { markAt } from "../drawing/marks.js";
import { buttons, notSure, stage } from "./parts.js";

const FINGER = 16; // pixels within which a tap is on a small zone

export function select(step, { floor, draft, submit }) {
  const drawing = draw(floor, step);
  const chosen = new Set(draft.value ?? []);
  const status = html("p", { class: "advice", role: "status" });
  const boxes = step.zones.map((name) =>
    html("input", { type: "checkbox", checked: chosen.has(name), onchange: () => toggle(name) }),
  );

  function changed() {
    step.zones.forEach((name, index) => (boxes[index].checked = chosen.has(name)));
    drawing.choose(step.marks.filter((_, index) => chosen.has(step.zones[index])));
    draft.save([...chosen]);
    const count = sayCount("{count} area is selected.", "{count} areas are selected.", chosen.size);
    setText(status, chosen.size ? count : say("Tap on the map or in the list. There may be none."));
    setText(label, chosen.size ? say("Send") : say("There is none"));
  }

  function toggle(name) {
    if (!chosen.delete(name)) chosen.add(name);
    changed();
  }

  drawing.lens.tapped = (at) => {
    const mark = markAt(floor, step.marks, at, FINGER / drawing.lens.view.scale);
    if (!mark) return;
    const index = step.marks.indexOf(mark);
    toggle(step.zones[index]);
    boxes[index].parentElement.scrollIntoView({ block: "nearest" });
  };
  const order = new Intl.Collator(undefined, { numeric: true }).compare;
  const entries = step.marks
    .map((mark, index) => [mark.label, boxes[index]])
    .sort(([a], [b]) => order(a, b))
    .map(([name, box]) => html("label", {}, box, html("span", { dir: "auto" }, name)));
  const group = { class: "rules zones", role: "group", "aria-label": say("Your answer") };
  const label = html("span");
  const onclick = () => submit(step.zones.filter((name) => chosen.has(name)));
  const send = html("button", { class: "primary continue", onclick }, label, icon("east"));
  changed();
  const controls = [html("div", group, entries), status, buttons(notSure(step, submit), send)];
  return { element: stage(step, say("New question"), drawing, controls) };
}
