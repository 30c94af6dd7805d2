// Updating the page without disturbing focus, a selection or a screen reader.

import { byId, html, setText } from "../static/dom.js";

export const percent = (share) => `${Math.round(100 * share)}%`;

export const tag = (text, style = "") => html("span", { class: `tag ${style}` }, text);

// The second click of a double click would land on whatever the first has put in its place.
addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest("button:not(#stop)") && event.stopPropagation(),
  { capture: true },
);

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

/** Save what `make` gives as a file. */
export async function download(button, name, make) {
  button.disabled = true;
  setText(byId("preparing"), `Preparing ${name}…`);
  await attempt("The download", async () => {
    const href = URL.createObjectURL(await make());
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  setText(byId("preparing"), "");
  button.disabled = false;
}

const DAYS = new Intl.DateTimeFormat([], { dateStyle: "medium" });
export const day = (seconds) => DAYS.format(1000 * seconds);

export const statusTag = (status) => tag(status, { ready: "done", due: "dropout" }[status]);

/** A worker's next follow-up check, in words. */
export function followUp({ follow_up_opens: opens, follow_up_overdue: overdue }, now) {
  if (!opens) return "";
  return opens > now ? `Next check from ${day(opens)}.` : `A check is open, until ${day(overdue)}.`;
}
