// Updating the page without disturbing focus, a selection or a screen reader.

import { byId, html, setText } from "../static/dom.js";

export const percent = (share) => `${Math.round(100 * share)}%`;

export const tag = (text, style = "") => html("span", { class: `tag ${style}` }, text);

const drawn = new WeakMap();

/** Fill `element` with the list `draw(data)`, unless it already shows this data. */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  element.replaceChildren(...draw(data).filter(Boolean));
}

/** Do what the experimenter asked for, and say so if it failed. */
export async function attempt(what, action) {
  setText(byId("failure"), "");
  try {
    await action();
  } catch (error) {
    setText(byId("failure"), `${what} failed: ${error.message}.`);
  }
  dispatchEvent(new Event("acted"));
}
