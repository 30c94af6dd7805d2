// Puts the editor together: the map, the form, the lists, the buttons and the keys.

import { byId, html, setText, useIcons } from "../static/dom.js";
import { Canvas } from "./canvas.js";
import { form } from "./form.js";
import { shapeOf, shifted } from "./geometry.js";
import { lists, sentence } from "./lists.js";
import { Page } from "./page.js";
import { TOOLS, attachTools } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const page = new Page();
let canvas, tools;
let refused = false; // a save, as some file had changed

/** Replace only the nodes that differ, so that what is being typed or clicked stays. */
function update(holder, children) {
  const old = [...holder.childNodes];
  children.forEach((child, index) => {
    if (!old[index]) holder.append(child);
    else if (!old[index].cloneNode().isEqualNode(child.cloneNode())) old[index].replaceWith(child);
    else update(old[index], [...child.childNodes]);
  });
  for (const node of old.slice(children.length)) node.remove();
}

function drawAdvice() {
  const { trip, tool, site } = page;
  const length = `${trip?.length?.toFixed(1)} ${site.metres ? "m" : "cells"}`;
  const found = `The robot's route is ${length} long. Drag either end to move it; Esc removes it.`;
  const told = trip?.problem ? sentence(trip.problem) : trip?.length && found;
  setText(byId("advice"), (["select", "route"].includes(tool) && told) || TOOLS[tool][1]);
}

function draw() {
  const { site, chosen } = page;
  setText(byId("file"), `${site.file}${site.unsaved ? " (not saved)" : ""}`);
  for (const button of byId("tools").children) button.ariaPressed = button.value === page.tool;
  byId("undo").disabled = !site.undo;
  byId("redo").disabled = !site.redo;
  byId("save").disabled = false;
  setText(byId("save"), site.repainted ? "Save with masks" : "Save");
  byId("save-masks").hidden = !site.masks || site.repainted;
  byId("outdated").hidden = !site.outdated && !refused;
  byId("out-of-step").hidden = !site.out_of_step;
  byId("side").ariaBusy = page.pending > 0;
  const focused = document.activeElement.id;
  const fields = chosen && html("form", { "data-of": page.idOf(chosen) }, form(page, chosen));
  update(byId("chosen"), fields ? [fields] : []);
  update(byId("lists"), lists(page));
  if (focused) byId(focused)?.focus({ preventScroll: true });
  drawPreview();
  canvas.draw();
  drawAdvice();
}

function useTool(tool) {
  tools.reset();
  page.tool = tool;
  page.tell("");
  if (tool === "select") draw();
  else page.choose(null);
}

function save(options) {
  document.activeElement.blur(); // which sends a field that is being typed in
  page.save(options);
}

function drawPreview() {
  const effects = page.preview?.effects ?? [];
  const appears = byId("preview").hidden && effects.length > 0;
  const item = ({ kind, text }) => html("li", { class: `effect ${kind}` }, text);
  update(byId("effects"), effects.map(item));
  byId("preview").hidden = !effects.length;
  if (appears) byId("preview").focus();
}

function closePreview(agreed) {
  const { options } = page.preview;
  page.preview = null;
  canvas.board.focus();
  if (agreed) page.act("save", () => options);
  else draw();
}

async function reload() {
  await page.act("reload");
  if (!page.site.unsaved && !page.site.outdated) location.reload(); // the map may be another
}

function escape() {
  if (page.preview) return closePreview(false);
  if (page.tool !== "select" && !page.trip) return useTool("select");
  if (page.chosen) return page.choose(null);
  page.travel(null);
  return useTool("select");
}

function nudge([right, up]) {
  const { lattice } = page.site;
  const by = [right * lattice[2], up * lattice[2]];
  page.change(page.chosen, (now) => shifted(shapeOf(now), lattice, [0, 0], by));
}

/** What a key does, if anything. While a field is typed in, the browser's own keys stay. */
function commandOf({ key, ctrlKey, metaKey, shiftKey, target }) {
  const [letter, { chosen }] = [(ctrlKey || metaKey) && key.toLowerCase(), page];
  if (letter === "s") return () => save({});
  const typing = target.matches("input") && target.value !== target.defaultValue;
  if (letter === "z" && !shiftKey && tools.isDrawing()) return tools.dropCorner;
  if ((letter === "z" || letter === "y") && !typing)
    return () => page.act(shiftKey || letter === "y" ? "redo" : "undo");
  if (target.matches("input, select")) {
    return (
      ["Enter", "Escape"].includes(key) && target.matches("input") && (() => canvas.board.focus())
    );
  }
  if (key === "Escape") return escape;
  if (key === "Enter" && page.sketch) return tools.closePolygon;
  if (["Delete", "Backspace"].includes(key) && chosen) return () => page.remove(chosen);
  return key in ARROWS && chosen && shapeOf(chosen) && (() => nudge(ARROWS[key]));
}

function listen() {
  byId("undo").onclick = () => page.act("undo");
  byId("redo").onclick = () => page.act("redo");
  byId("save").onclick = () => save({});
  byId("save-masks").onclick = () => save({ masks: true });
  byId("copy").onclick = () => save({ copy: true });
  byId("agree").onclick = () => closePreview(true);
  byId("cancel").onclick = () => closePreview(false);
  byId("reload").onclick = reload;
  addEventListener("keydown", (event) => {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    command();
  });
  // Back from a text editor: its changes are taken at once, unless there are some here too.
  addEventListener("focus", async () => {
    await page.refresh();
    if (page.site.outdated && !page.site.unsaved) reload();
  });
}

page.tell = (text) => {
  setText(byId("told"), text);
  setText(byId("failure"), "");
};
page.fail = (text) => {
  page.tell("");
  setText(byId("failure"), sentence(text));
  byId("chosen").firstChild?.reset();
  refused ||= text.includes("changed on the disk");
};

try {
  useIcons(await (await fetch("/static/drawing/icons.svg")).text());
  await page.load();
  canvas = new Canvas(page);
  tools = attachTools(page, canvas);
  page.draw = draw;
  page.reveal = (thing) => canvas.reveal(thing);
  page.drawTrip = () => {
    canvas.drawTrip();
    drawAdvice();
  };
  const button = ([value, [words]]) =>
    html("button", { value, onclick: () => useTool(value) }, words);
  byId("tools").append(...Object.entries(TOOLS).map(button));
  byId("map").append(canvas.element);
  listen();
  draw();
} catch (error) {
  page.fail(error.message);
}
