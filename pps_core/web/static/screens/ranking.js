// A ranking of objectives: reorder by dragging or with buttons, delete, restore, and add one's own.

import { html, icon } from "../dom.js";
import { say, sayCount } from "../language.js";
import { buttons, continueButton, form, sheet } from "./parts.js";

const DOUBLE_TAP = { time: 500, reach: 30 }; // milliseconds and pixels

/** The first tap moves the rows, so a second in the same place would act on another one. */
function ignoreDoubleTaps(element) {
  let last = null;
  const onclick = (tap) => {
    if (!tap.detail) return; // from the keyboard, whose focus stays with its row
    const soon = last && tap.timeStamp - last.timeStamp < DOUBLE_TAP.time;
    if (soon && Math.hypot(tap.x - last.x, tap.y - last.y) < DOUBLE_TAP.reach) {
      tap.stopPropagation();
      tap.preventDefault();
    } else last = tap.target.closest("li button") && tap;
  };
  element.addEventListener("click", onclick, { capture: true });
}

function tool(picture, label, onclick) {
  return html("button", { class: `tool ${picture}`, "aria-label": label, onclick }, icon(picture));
}

/** Let a finger or the mouse drag `row` by `grip`. Its neighbours move, so the grip keeps hold. */
function makeDraggable(row, grip, dropped) {
  const middle = (element) => {
    const { top, height } = element.getBoundingClientRect();
    return top + height / 2;
  };
  // Otherwise Chromium takes a quick drag for a fling, and swallows the next tap to end it.
  grip.addEventListener("touchstart", (touch) => touch.preventDefault(), { passive: false });
  grip.addEventListener("pointerdown", (press) => {
    const offset = press.clientY - middle(row);
    grip.setPointerCapture(press.pointerId);
    row.classList.add("dragged");
    grip.onpointermove = ({ clientY }) => {
      row.style.transform = "";
      while (row.previousSibling && clientY < row.previousSibling.getBoundingClientRect().bottom) {
        row.after(row.previousSibling);
      }
      while (row.nextSibling && clientY > row.nextSibling.getBoundingClientRect().top) {
        row.before(row.nextSibling);
      }
      row.style.transform = `translateY(${clientY - offset - middle(row)}px)`;
    };
  });
  grip.addEventListener("lostpointercapture", () => {
    grip.onpointermove = null;
    row.style.transform = "";
    row.classList.remove("dragged");
    dropped();
  });
}

export function ranking(step, { draft, submit, limits }) {
  // A row's `text` is what the answer holds: for a suggestion, its original wording.
  const suggested = step.original.choices.map(({ label }) => label);
  const shown = (text) => step.choices[suggested.indexOf(text)]?.label ?? text;
  const about = (text) => ({ objective: shown(text) });
  const alike = (typed) => (text) =>
    [text, shown(text)].some((words) => words.toLowerCase() === typed.toLowerCase());
  const ranked = html("ol", {
    class: "ranked",
    "aria-label": say("Objectives, most important first"),
  });
  const deleted = html("ul", { class: "deleted", "aria-label": say("Deleted objectives") });
  const status = html("p", { class: "hint", role: "status" });
  const input = html("input", { id: "objective", maxlength: limits.text, dir: "auto" });
  const texts = () => Array.from(ranked.children, (row) => row.dataset.text);
  const sayPlace = (text) => {
    const place = { ...about(text), number: texts().indexOf(text) + 1, count: texts().length };
    status.textContent = say("“{objective}” is number {number} of {count}.", place);
  };

  function makeRow(text) {
    // Moving the neighbour, not the row, keeps the keyboard's focus on the pressed button.
    const up = () => {
      if (row.previousSibling) row.after(row.previousSibling);
      sayPlace(text);
    };
    const down = () => {
      if (row.nextSibling) row.before(row.nextSibling);
      sayPlace(text);
    };
    const grip = html("span", { class: "grip" }, icon("grip"));
    const row = html(
      "li",
      { "data-text": text },
      grip,
      html("span", { class: "objective", dir: "auto" }, shown(text)),
      tool("up", say("Move up: {objective}", about(text)), up),
      tool("down", say("Move down: {objective}", about(text)), down),
      tool("delete", say("Delete: {objective}", about(text)), () => remove(row, text)),
    );
    makeDraggable(row, grip, () => sayPlace(text));
    return row;
  }

  /** List an objective as deleted, and return its Restore button. */
  function strike(text) {
    const onclick = () => add(text)?.querySelector(".up").focus();
    const restore = html(
      "button",
      { "aria-label": say("Restore: {objective}", about(text)), onclick },
      say("Restore"),
    );
    deleted.append(
      html("li", { "data-text": text }, html("s", { dir: "auto" }, shown(text)), restore),
    );
    return restore;
  }

  function remove(row, text) {
    const restore = strike(text);
    ((row.nextSibling ?? row.previousSibling)?.querySelector(".up") ?? restore).focus();
    row.remove();
    status.textContent = say("“{objective}” is deleted.", about(text));
  }

  /** Put an objective last, and return its row; or say why not. */
  function add(text) {
    const same = (row) => alike(text)(row.dataset.text);
    if ([...ranked.children].some(same)) {
      status.textContent = say("“{objective}” is already in the list.", about(text));
    } else if (ranked.children.length >= limits.ranked) {
      status.textContent = sayCount(
        "The list holds at most {count} objective. Delete one first.",
        "The list holds at most {count} objectives. Delete one first.",
        limits.ranked,
      );
    } else {
      [...deleted.children].find(same)?.remove();
      ranked.append(makeRow(text));
      sayPlace(text);
      return ranked.lastChild;
    }
    return null;
  }

  function addTyped() {
    const typed = input.value.trim();
    if (typed && add(suggested.find(alike(typed)) ?? typed)) input.value = "";
  }

  ranked.append(...(draft.value ?? suggested).map(makeRow));
  suggested.filter((text) => !texts().includes(text)).forEach(strike);
  new MutationObserver(() => draft.save(texts())).observe(ranked, { childList: true });
  const adder = form(
    { class: "adder" },
    addTyped,
    html("label", { for: input.id }, say("Add an objective of your own")),
    input,
    html("button", {}, icon("add"), say("Add")),
  );
  // An objective that is typed but not added goes last, unless the list has it or is full.
  const next = continueButton(() => {
    addTyped();
    const left = input.value.trim();
    if (!left || texts().some(alike(left))) submit(texts());
  });
  const top = html("p", { class: "scale" }, say("Most important first"));
  const element = sheet(step, top, ranked, deleted, adder, status, buttons(next));
  ignoreDoubleTaps(element);
  return { element };
}
