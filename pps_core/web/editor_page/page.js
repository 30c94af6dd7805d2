// The editor's state. The server holds the task; edits go to it one at a time, in order.

import { requester } from "../static/private.js";

const request = requester(
  "the editor does not answer; start `pps edit` again, and open its new link",
);
const json = async (path, body) => (await request(path, body)).json();

/** Returns a function that starts `work`, or has it run once more if it is running. */
function latest(work) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await work();
    }
    running = false;
  };
}

export class Page {
  site = null;
  tool = "select";
  sketch = null; // a shape under the pointer, shown until the server has it
  trip = null;
  warnings = [];
  preview = null; // what a save would change for the robot, until the user agrees
  pending = 0; // edits on their way
  /** The page's own parts set these. */
  draw = () => {};
  drawTrip = () => {};
  tell = () => {};
  fail = () => {};
  reveal = () => {};

  #queue = Promise.resolve();
  #ids = 0;
  #chosen = null; // a handle
  #handles = new WeakMap(); // of each thing: its kind and present name, which outlast a renaming

  async load() {
    this.#take(await json("site"));
  }

  /** Look at the server's task again, after any edits that are on their way. */
  refresh() {
    const failed = ({ message }) => this.fail(message);
    return (this.#queue = this.#queue.then(() => this.load().then(this.draw, failed)));
  }

  get chosen() {
    return this.#find(this.#chosen);
  }

  choose(thing) {
    this.#chosen = thing ? this.#handles.get(thing) : null;
    this.draw();
  }

  /** A number that stays with a thing through its edits. */
  idOf(thing) {
    return (this.#handles.get(thing).id ??= this.#ids += 1);
  }

  warningsOf = (thing) =>
    this.warnings.filter(({ kind, name }) => kind === thing.kind && name === thing.name);

  /** `body` is called when the edit's turn comes. `then` runs before the page is drawn again. */
  act(action, body = () => ({}), then = () => {}) {
    const sketch = this.sketch;
    this.pending += 1;
    this.draw();
    this.#queue = this.#queue.then(async () => {
      try {
        const sent = body();
        const reply = await json(action, { ...sent, revision: this.site.revision });
        this.tell(reply.told);
        this.#take(reply, () => then(sent));
      } catch (error) {
        this.fail(error.message);
        await this.load().catch(() => {}); // what was just said tells why this fails too
      }
      this.pending -= 1;
      if (this.sketch === sketch) this.sketch = null;
      this.draw();
    });
    return this.#queue;
  }

  /** Save at once if nothing changes for the robot, and otherwise show what would. */
  async save(options) {
    const ask = async () => {
      const found = options.copy ? { effects: [] } : await json("preview", options);
      this.preview = found.effects.length ? { ...found, options } : null;
      return !this.preview;
    };
    this.pending += 1;
    this.tell("");
    this.draw();
    const asked = this.#queue.then(ask).catch(({ message }) => this.fail(message));
    const saves = await (this.#queue = asked);
    this.pending -= 1;
    return saves ? this.act("save", () => options) : this.draw();
  }

  async add(kind, shape) {
    const named = () => {
      const taken = new Set(this.site.things.map(({ name }) => name.toLowerCase()));
      let number = 1;
      while (taken.has(`${kind} ${number}`)) number += 1;
      return { kind, values: { name: `${kind} ${number}`, ...shape } };
    };
    let made = null;
    await this.act("add", named, ({ values }) => {
      this.tool = "select";
      this.#chosen = made = { kind, name: values.name };
    });
    if (made) document.getElementById("name")?.select();
  }

  /** `values` may be a function of the thing as it is by then. */
  change(thing, values) {
    const handle = this.#handles.get(thing);
    const { kind } = handle;
    const now = () => (values.call ? values(this.#find(handle)) : values);
    const renamed = ({ values: { name = handle.name } }) => Object.assign(handle, { name });
    return this.act("change", () => ({ kind, name: handle.name, values: now() }), renamed);
  }

  remove(thing) {
    return this.act("delete", () => ({ ...this.#handles.get(thing) }));
  }

  travel(trip) {
    this.trip = trip && { ...trip, stale: true };
    this.drawTrip();
    this.#plan();
  }

  #find = (handle) =>
    this.site.things.findLast(({ kind, name }) => kind === handle?.kind && name === handle.name);

  #take(reply, then = () => {}) {
    const changed = reply.revision !== this.site?.revision;
    const before = (this.site?.things ?? []).map((thing) => this.#handles.get(thing));
    this.site = { ...this.site, ...reply };
    then();
    const key = ({ kind, name }) => `${kind} ${name}`;
    const known = new Map([...before, this.#chosen].filter(Boolean).map((h) => [key(h), h]));
    for (const thing of this.site.things) {
      this.#handles.set(thing, known.get(key(thing)) ?? { kind: thing.kind, name: thing.name });
    }
    if (reply.revision !== this.preview?.revision) this.preview = null;
    if (!changed) return;
    this.travel(this.trip);
    this.#review();
  }

  #plan = latest(async () => {
    if (!this.trip) return;
    const { start, goal } = this.trip;
    const failed = ({ message }) => ({ route: [], problem: message });
    const found = await json("route", { start, goal }).catch(failed);
    if (this.trip) this.trip = { ...this.trip, problem: "", ...found, stale: false };
    this.drawTrip();
  });

  #review = latest(async () => {
    const found = await json("warnings").catch(() => this.warnings);
    if (JSON.stringify(found) === JSON.stringify(this.warnings)) return;
    this.warnings = found;
    this.draw();
  });
}
