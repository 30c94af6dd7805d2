// Zooming and moving a plan: by buttons, two fingers, one finger or the wheel.

import { html, icon } from "../dom.js";
import { say } from "../language.js";
import { around, clamp, contains, distance, fit, middle, span } from "./camera.js";

const PADDING = 16; // pixels round what must be in view, so that a finger can reach its edge
const STEP = 1.6; // of one press of a zoom button
const TAP = 8; // pixels that a finger may slip in a tap

/**
 * A view that fills `board`. It starts on the rectangle `home` of the floor `whole`, at no more
 * than `closest` pixels to a floor unit, and calls `changed(view)` whenever it moves.
 */
export class Lens {
  view = null;
  /** Where the buttons zoom to, if not to the middle. */
  focus = () => null;
  /** Given where a drag began, and whether by touch, may return `{ move, end, cancel }` to take that finger for itself. */
  claim = () => null;
  tapped = () => {};
  moved = () => {};

  #fingers = new Map();
  #gesture = null;
  #pen = null; // its pointer
  #target; // the rectangle in view, until the person moves it

  constructor(board, { whole, home, closest }, changed) {
    Object.assign(this, { board, whole, home, closest, changed });
    this.#target = home;
    const zoom = (picture, label, factor) =>
      html("button", { "aria-label": label, onclick: () => this.zoom(factor) }, icon(picture));
    const onclick = () => this.show(this.#target === home ? whole : home);
    this.buttons = [
      zoom("less", say("Zoom out"), 1 / STEP),
      zoom("add", say("Zoom in"), STEP),
      html("button", { class: "switch", onclick }),
    ];
    new ResizeObserver(() => this.show(this.#target ?? this.view)).observe(board);
    board.addEventListener("pointerdown", (event) => this.#press(event));
    board.addEventListener("pointermove", (event) => this.#move(event));
    board.addEventListener("pointerup", (event) => this.#lift(event, "end"));
    board.addEventListener("pointercancel", (event) => this.#lift(event, "cancel"));
    board.addEventListener("wheel", (event) => this.#roll(event), { passive: false });
    // Otherwise Chromium takes a quick drag for a fling, and swallows the next tap to end it.
    const hold = (touch) =>
      getComputedStyle(board).touchAction === "none" && touch.preventDefault();
    board.addEventListener("touchstart", hold, { passive: false });
  }

  /** Whether the person has moved in so far that some of `home` is out of sight. */
  get close() {
    return this.view.scale > 1.05 * this.#scaleOf(this.home);
  }

  #scaleOf(box) {
    const { clientWidth: width, clientHeight: height } = this.board;
    const room = { width: width - 2 * PADDING, height: height - 2 * PADDING };
    return Math.min(fit(box, room), this.closest);
  }

  show(box) {
    if (Math.min(this.board.clientWidth, this.board.clientHeight) <= 2 * PADDING) return;
    this.#set(middle(box), box.scale ?? this.#scaleOf(box), box.scale ? null : box);
  }

  /** Zoom about a point of the floor, which then lies at `to`, a point of the present view. */
  zoom(factor, about = this.focus() ?? middle(this.view), to = about) {
    const { scale: before } = this.view;
    const scale = clamp(before * factor, this.#scaleOf(this.whole), 2 * this.closest);
    const { x, y } = middle(this.view);
    const share = before / scale;
    this.#set({ x: about.x + (x - to.x) * share, y: about.y + (y - to.y) * share }, scale);
  }

  /** Move, if a point is near the edge or beyond it, so that there is room round it. */
  follow(point) {
    const margin = Math.min(this.view.width, this.view.height) / 5;
    if (!contains(this.view, point, margin)) this.#set(point, this.view.scale);
  }

  #set(centre, scale, target = null) {
    const [width, height] = [this.board.clientWidth / scale, this.board.clientHeight / scale];
    const within = (value, size, floor) => {
      const slack = Math.max(floor / 2 + PADDING / scale - size / 2, 0);
      return clamp(value, floor / 2 - slack, floor / 2 + slack);
    };
    const x = within(centre.x, width, this.whole.width);
    const y = within(centre.y, height, this.whole.height);
    this.view = { ...around({ x, y }, width, height), scale };
    this.#target = target;
    const [out, nearer, toggle] = this.buttons;
    const farthest = this.#scaleOf(this.whole);
    const whole = this.board.classList.toggle("whole", scale <= 1.001 * farthest);
    out.ariaDisabled = whole;
    nearer.ariaDisabled = scale >= 1.999 * this.closest;
    const oneView = this.#scaleOf(this.home) <= 1.02 * farthest;
    toggle.textContent = target === this.home || oneView ? say("Whole map") : say("Back");
    toggle.ariaDisabled = oneView && whole;
    this.changed(this.view);
    this.moved();
  }

  #onFloor({ x, y }) {
    const { left, top } = this.board.getBoundingClientRect();
    const { view } = this;
    return { x: view.x + (x - left) / view.scale, y: view.y + (y - top) / view.scale };
  }

  #press(event) {
    if (event.button || !this.view) return;
    // A hand that rests on the screen while a pen is in use is no finger.
    if (event.pointerType === "touch" && this.#fingers.has(this.#pen)) return;
    if (event.pointerType === "pen") {
      this.#pen = event.pointerId;
      this.#fingers.clear();
    }
    this.board.setPointerCapture(event.pointerId);
    const at = { x: event.clientX, y: event.clientY };
    this.#fingers.set(event.pointerId, at);
    this.#gesture?.owner?.cancel(); // a second finger makes it a pinch
    const alone = this.#fingers.size === 1;
    this.#gesture = alone ? { from: at, moved: false, owner: null } : { moved: true };
  }

  #move(event) {
    if (!this.#fingers.has(event.pointerId)) return;
    const [gesture, at] = [this.#gesture, { x: event.clientX, y: event.clientY }];
    if (!gesture.moved) {
      if (distance(at, gesture.from) < TAP) return;
      gesture.moved = true;
      gesture.owner = this.claim(this.#onFloor(gesture.from), event.pointerType === "touch");
    }
    const before = [...this.#fingers.values()];
    const after = [...this.#fingers.set(event.pointerId, at).values()];
    if (gesture.owner) return gesture.owner.move(this.#onFloor(at));
    const factor = after.length === 2 ? distance(...after) / (distance(...before) || 1) : 1;
    this.zoom(factor, ...[before, after].map((points) => this.#onFloor(middle(span(points)))));
  }

  #lift(event, how) {
    if (!this.#fingers.delete(event.pointerId)) return;
    const { moved, from, owner } = this.#gesture;
    this.#gesture = { moved: true };
    owner?.[how]();
    if (!moved && how === "end") this.tapped(this.#onFloor(from));
  }

  #roll(event) {
    event.preventDefault();
    const about = this.#onFloor({ x: event.clientX, y: event.clientY });
    this.zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), about);
  }
}
