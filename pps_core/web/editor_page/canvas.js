// The map with all that is on it, drawn by the tablet's own code.

import { html, svg } from "../static/dom.js";
import * as camera from "../static/drawing/camera.js";
import { Lens } from "../static/drawing/lens.js";
import { extentOf, markLayer } from "../static/drawing/marks.js";
import { CELL, bounds, floorShape, fromPlace, itemShape } from "../static/drawing/shapes.js";
import { outline, placed, pointList } from "../static/drawing/shapes.js";
import { nameBeside, zoneNames } from "../static/drawing/signs.js";
import { endShapes, inUnits, line } from "../static/drawing/trip.js";
import { cornersOf, handlesOf, shapeOf } from "./geometry.js";

const ITEM = 24; // pixels
const CLOSEST = 120; // pixels to a metre
const REST = 60; // milliseconds
export const ROOMY = 28; // pixels along a side, from which it has a handle for one more corner

export const pictureOf = (icons, { values: { icon, badge } }) =>
  itemShape({ icon, badge, colour: icons[icon] });

export class Canvas {
  #marks = [];
  #layer = null;
  #resting = null;
  #things = null;
  #layers = Object.fromEntries(["marks", "signs", "trip", "ink"].map((name) => [name, svg("g")]));

  /** `page` is the editor's state, which is read at each drawing. */
  constructor(page) {
    const { floor } = page.site;
    const { marks, signs, trip, ink } = this.#layers;
    const ground = svg("svg", { "aria-hidden": "true" }, floorShape(floor, marks));
    const top = svg("svg", { class: "top", "aria-hidden": "true" }, trip, signs, ink);
    const described = { role: "application", "aria-label": "The map", tabindex: 0 };
    this.board = html("div", { class: "board", ...described }, ground, top);
    this.position = html("span", { class: "position" });
    Object.assign(this, { page, floor });
    const closest = floor.radius ? CLOSEST / inUnits(floor, 1) : 60 / CELL;
    const whole = bounds(floor);
    this.lens = new Lens(this.board, { whole, home: whole, closest }, (view) => {
      for (const layer of [ground, top]) layer.setAttribute("viewBox", camera.viewBox(view));
      // Placing the names takes longest, so they wait until the view has come to rest.
      clearTimeout(this.#resting);
      this.#resting = setTimeout(() => this.draw(), this.#layer ? REST : 0);
      this.#layer?.show(view, null);
      this.drawTrip();
      this.drawInk();
    });
    const tools = [html("div", { class: "ruler" }), this.position, ...this.lens.buttons];
    this.element = html(
      "figure",
      { class: "map plan" },
      html("div", { class: "room" }, this.board),
      html("div", { class: "tools" }, tools),
    );
  }

  draw() {
    const [{ page, floor }, { view }] = [this, this.lens];
    if (!view) return;
    if (this.#things !== page.site.things) {
      this.#things = page.site.things;
      this.#marks = this.#things.filter(({ boxes }) => boxes.length);
      this.#layer = markLayer(floor, this.#marks);
      this.#layers.marks.replaceChildren(this.#layer.element);
    }
    this.#layer.show(view, null);
    const pins = this.#things.filter((thing) => shapeOf(thing)?.at);
    const size = ITEM / view.scale;
    const taken = pins.map((pin) => camera.around(this.spotOf(pin), size));
    const alarms = this.#things.map((thing) => this.#alarm(thing, taken));
    const picture = (pin) =>
      svg(
        "g",
        { transform: placed(this.spotOf(pin), size / 100) },
        pin.kind === "goal" && pictureOf(page.site.icons, pin),
      );
    const lost = this.#things.filter((thing) => !thing.boxes.length && shapeOf(thing));
    const names = [
      ...pins.map((pin) => nameBeside(pin.label, this.spotOf(pin), size / 2, view, taken)),
      ...zoneNames(floor, this.#marks, view, camera.middle(view), taken),
    ];
    const outlines = lost.map((thing) => this.#outline(shapeOf(thing), "sketch stale"));
    this.#layers.signs.replaceChildren(svg("g", {}, outlines, pins.map(picture), names, alarms));
    this.drawTrip();
    this.drawInk();
  }

  drawTrip() {
    const [{ floor }, { trip }] = [this, this.page];
    if (!this.lens.view) return;
    const route = trip && line(floor, "driven", trip.route).element;
    route?.classList.toggle("stale", trip.stale);
    const ends = trip && endShapes(floor, trip.start, trip.goal, this.lens.view.scale);
    this.#layers.trip.replaceChildren(svg("g", {}, route, ends));
  }

  /** What follows the pointer: the chosen thing with its handles, or a shape that is being drawn. */
  drawInk() {
    const [{ floor }, { chosen, sketch }, { scale }] = [this, this.page, this.lens.view];
    const shape = sketch ?? (chosen && shapeOf(chosen));
    const dot = (at, style, radius) => {
      const { x, y } = fromPlace(floor, at);
      return svg("circle", { class: style, cx: x, cy: y, r: radius / scale });
    };
    const handle = ({ at, extra }) =>
      extra === undefined
        ? dot(at, "handle", 5)
        : inUnits(floor, extra) * scale > ROOMY && dot(at, "handle extra", 3.5);
    const region = !shape && chosen?.boxes.length > 0;
    const effect = ({ kind, boxes }) =>
      svg("path", { class: `effect ${kind}`, d: outline(floor, { kind, boxes }) });
    const parts = [
      ...(this.page.preview?.effects ?? []).map(effect).reverse(),
      region && svg("path", { class: "chosen", d: outline(floor, chosen) }),
      shape?.at && dot(shape.at, "chosen", 0.75 * ITEM),
      shape && this.#outline(shape, "sketch"),
      ...(shape ? handlesOf(shape).map(handle) : []),
    ];
    this.#layers.ink.replaceChildren(svg("g", {}, parts));
  }

  /** Where a thing is: its place, or the top right corner of its cells. */
  spotOf(thing) {
    if (!thing.boxes.length) {
      const shape = shapeOf(thing);
      return shape && fromPlace(this.floor, cornersOf(shape)[0]);
    }
    const { x, y, width } = extentOf(this.floor, thing);
    return { x: x + width, y };
  }

  /** Bring a thing into view, if it is not. */
  reveal(thing) {
    const spot = thing.boxes.length
      ? camera.middle(extentOf(this.floor, thing))
      : this.spotOf(thing);
    if (spot && !camera.contains(this.lens.view, spot)) this.lens.follow(spot);
  }

  #outline(shape, style) {
    const points = pointList(cornersOf(shape).map((place) => fromPlace(this.floor, place)));
    return !shape.at && svg("polygon", { class: style, points });
  }

  #alarm(thing, taken) {
    const spot = (thing.fault || this.page.warningsOf(thing).length > 0) && this.spotOf(thing);
    if (!spot) return null;
    const { scale } = this.lens.view;
    const aside = shapeOf(thing)?.at ? 14 / scale : -14 / scale;
    const at = { x: spot.x + aside, y: spot.y - aside };
    taken.push(camera.around(at, 22 / scale));
    return svg(
      "g",
      { class: `alarm${thing.fault ? " faulty" : ""}`, transform: placed(at, 1 / scale) },
      svg("path", { d: "M0-11 11 8H-11z" }),
      svg("text", { y: 6 }, "!"),
    );
  }
}
