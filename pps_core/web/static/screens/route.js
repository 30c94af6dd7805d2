// "Draw where the robot will go": by dragging, by tapping waypoints, or by keyboard.

import { html, icon, setText, svg } from "../dom.js";
import { say } from "../language.js";
import { clamp, contains } from "../drawing/camera.js";
import { draw } from "../drawing/draw.js";
import { loupe } from "../drawing/loupe.js";
import { bearing } from "../drawing/plan.js";
import { bounds, fromPlace, placed, pointList, rectangle, toPlace } from "../drawing/shapes.js";
import { inUnits, line } from "../drawing/trip.js";
import { buttons, notSure, stage } from "./parts.js";
import { Sketch, blocks, snagOf } from "./sketch.js";

// Pixels within which a touch is on the goal, or on the line's end. A tap may mean a near corner.
const FINGER = { drag: 24, tap: 18 };
const COARSE = 22; // pixels to a metre, below which a finger is too blunt for a tight spot
const STRIDE = { plain: 0.5, shifted: 2 }; // metres for one press of an arrow key
const ARROWS = { ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowLeft: [-1, 0], ArrowDown: [0, -1] };
const KEYS = say(
  "Arrow keys move the pen, faster with Shift. Enter adds a point. Backspace undoes.",
);

const ADVICE = {
  snagged: say("At the red dot your line goes through an obstacle. Undo, or redraw it."),
  joined: say("Your route is complete. Send it, or drag from any part to redraw."),
  close: say("Tap, or drag from the end of your line. Drag elsewhere to move the map."),
  begin: say("Drag from the start to the goal, or tap points on the way."),
  coarse: say("Zoom in with + for tight spots."),
  blocked: say("The striped barrier is in the way today."),
};
const TOWARD = {
  goal: {
    onward: say("Go on to the goal: drag from the end of your line, or tap."),
    short: say("Your line does not reach the goal yet. Draw on, or tap the goal."),
    bearing: say("The goal is {bearing}."),
  },
  start: {
    onward: say("Go on to the start: drag from the end of your line, or tap."),
    short: say("Your line does not reach the start yet. Draw on, or tap the start."),
    bearing: say("The start is {bearing}."),
  },
};
const toward = (sketch) => (sketch.backward ? TOWARD.start : TOWARD.goal);

function advice(sketch, { close, coarse, snagged, blocked }) {
  if (snagged) return say(ADVICE.snagged);
  if (sketch.joined) return say(ADVICE.joined);
  if (close) return say(ADVICE.close);
  if (!sketch.empty) return say(toward(sketch).onward);
  const more = blocked ? [ADVICE.blocked] : coarse ? [ADVICE.coarse] : [];
  return [ADVICE.begin, ...more].map((text) => say(text)).join(" ");
}

/** The pen's place in words: its zone or obstacle, and the way to where it is going. */
function whereabouts(floor, pen, sketch, obstacles) {
  const at = fromPlace(floor, pen);
  const under = floor.areas.filter(({ boxes }) =>
    boxes.some((box) => contains(rectangle(floor, box), at)),
  );
  const names = under.map(({ label, kind }) => say("In {place}.", { place: label || kind }));
  if (blocks(obstacles, pen)) names.push(say("In {place}.", { place: say("Blocked today") }));
  const way = say(toward(sketch).bearing, { bearing: bearing(pen, sketch.target) });
  return [...names, way].join(" ");
}

export function route(step, { floor, draft, submit }) {
  const drawing = draw(floor, step);
  const { lens, board, shape, ink } = drawing;
  const sketch = new Sketch(step.start, step.goal, draft.value);
  // The band is as wide as the robot, which shows whether it fits through a gap.
  const band = svg("polyline", { class: "band", "stroke-width": inUnits(floor, 2 * floor.radius) });
  const inked = line(floor, "drawn");
  const dot = (style) => svg("path", { class: style, d: "M0 0h1" });
  const [tip, cursor, snag] = ["tip", "pen", "snag"].map(dot);
  ink.append(band, snag, inked.element, tip, cursor);
  [shape.id, ink.id] = ["floor", "ink"];
  const magnifier = loupe([shape, ink]);
  board.after(magnifier.element);
  let snagged = null;
  const status = html("p", { id: "route-status", class: "advice", role: "status" });
  let pen = null; // where the keyboard points, once it is used

  const reach = (pixels) => pixels / lens.view.scale / inUnits(floor, 1);
  const whole = bounds(floor);
  const placeOf = ({ x, y }) =>
    toPlace(floor, { x: clamp(x, 1, whole.width - 1), y: clamp(y, 1, whole.height - 1) });

  function paint(places) {
    inked.set(places);
    band.setAttribute("points", pointList(places.map((place) => fromPlace(floor, place))));
    tip.setAttribute("transform", placed(fromPlace(floor, places.at(-1))));
    cursor.setAttribute("transform", placed(fromPlace(floor, pen ?? sketch.tip)));
  }

  function tell(text, wrong = false) {
    setText(status, text);
    status.classList.toggle("wrong", wrong);
  }

  function advise() {
    const coarse = lens.view && lens.view.scale * inUnits(floor, 1) < COARSE;
    const blocked = step.obstacles.length > 0;
    tell(advice(sketch, { close: lens.view && lens.close, coarse, snagged, blocked }));
  }

  function changed() {
    pen = null;
    magnifier.hide();
    snagged = snagOf(floor, sketch.places, step.obstacles);
    snag.toggleAttribute("hidden", !snagged);
    if (snagged) snag.setAttribute("transform", placed(fromPlace(floor, snagged)));
    paint(sketch.places);
    draft.save(sketch.places);
    undo.ariaDisabled = !sketch.past.length;
    clear.ariaDisabled = sketch.empty;
    send.classList.toggle("primary", sketch.joined);
    board.classList.toggle("joined", sketch.joined);
    board.closest(".stage")?.querySelector(".refusal")?.remove();
    if (lens.view && lens.close && !sketch.joined) lens.follow(fromPlace(floor, sketch.tip));
    advise();
  }

  function add(place) {
    if (sketch.tap(place, reach(FINGER.tap))) changed();
    else tell(say("Your route is complete. To change it, use Undo, or drag from any part of it."));
  }

  lens.focus = () => fromPlace(floor, pen ?? sketch.tip);
  lens.tapped = (at) => add(placeOf(at));
  lens.moved = () => pen || advise();
  lens.claim = (from, byTouch) => {
    const stroke = [placeOf(from)];
    const free = !lens.close && !sketch.joined && sketch.places;
    const stem = sketch.stem(stroke[0], reach(FINGER.drag)) ?? free;
    if (!stem) return null;
    return {
      move(at) {
        stroke.push(placeOf(at));
        paint([...stem, ...stroke]);
        if (byTouch) magnifier.show(at, lens.view);
      },
      end() {
        sketch.stroke(stem, stroke, reach(FINGER.drag));
        changed();
      },
      cancel: changed,
    };
  };

  function movePen([east, north], stride) {
    const [x, y] = pen ?? sketch.tip;
    pen = placeOf(fromPlace(floor, [x + east * stride, y + north * stride]));
    paint(sketch.joined ? sketch.places : [...sketch.places, pen]);
    if (lens.close || !contains(lens.view, lens.focus())) lens.follow(lens.focus());
    tell(whereabouts(floor, pen, sketch, step.obstacles));
  }

  function onkeydown(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (key === "Backspace" || (key === "z" && (ctrlKey || metaKey))) undo.click();
    else if (ctrlKey || metaKey || altKey) return;
    else if (key in ARROWS) movePen(ARROWS[key], shiftKey ? STRIDE.shifted : STRIDE.plain);
    else if (key === "Enter" || key === " ") add(pen ?? sketch.tip);
    else return;
    event.preventDefault();
  }

  function finish() {
    if (sketch.joined) return submit(sketch.value);
    const short = say(toward(sketch).short);
    tell(
      sketch.empty ? say("Draw the route first: drag from the start to the goal.") : short,
      true,
    );
  }

  const editing = (picture, label, edit) =>
    html("button", { onclick: () => changed(edit()) }, icon(picture), label);
  const undo = editing("undo", say("Undo"), () => sketch.undo());
  const clear = editing("delete", say("Clear"), () => sketch.clear());
  const send = html("button", { class: "continue", onclick: finish }, say("Send"), icon("east"));
  const pad = {
    tabindex: 0,
    role: "application",
    "aria-label": [say("Your route."), say(KEYS)].join(" "),
  };
  for (const [name, value] of Object.entries(pad)) board.setAttribute(name, value);
  board.addEventListener("keydown", onkeydown);
  board.addEventListener("focus", () => board.matches(":focus-visible") && tell(say(KEYS)));
  changed();
  const keys = buttons(undo, clear, notSure(step, submit), send);
  return { element: stage(step, say("New trip"), drawing, status, keys) };
}
