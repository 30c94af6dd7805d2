// The server's routes. Every request is safe to repeat, so each is repeated until it is answered.
// Addresses are relative, since a proxy may serve the study under a path.

import { sleep } from "./dom.js";
import { fromServer, say } from "./language.js";

const PATIENT = { timeout: 8000, pause: 1000 }; // milliseconds
const URGENT = { timeout: 1200, pause: 200 }; // while a robot may be moving

/** The server understood and said no, so repeating would not help. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Fires "change", whose `detail` says why a request is being repeated, or is "" once none is. */
export const trouble = new EventTarget();
const report = (detail) => trouble.dispatchEvent(new CustomEvent("change", { detail }));

async function attempt(path, { token, body }, timeout) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeout);
  try {
    const reply = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: {
        ...(body && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      cache: "no-store",
      signal: abort.signal,
    });
    const isJson = reply.headers.get("Content-Type")?.includes("json");
    return { status: reply.status, content: await (isJson ? reply.json() : reply.text()) };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

const reasonOf = ({ status, content: { error } }) =>
  error ? fromServer(error) : say("the server answered {status}", { status });

async function request(path, message = {}, { timeout, pause } = PATIENT) {
  for (;;) {
    const reply = await attempt(path, message, timeout);
    const reason = reply && reasonOf(reply);
    if (reply && reply.status < 500) {
      report("");
      if (reply.status >= 400) throw new Refusal(reply.status, reason);
      return reply.content;
    }
    forgetFloors(); // the server may come back with another site
    report(reason ?? say("the connection is lost"));
    await sleep(pause);
  }
}

const floors = new Map();

export function floor(task) {
  if (!floors.has(task)) floors.set(task, request(`api/floors/${encodeURIComponent(task)}`));
  return floors.get(task);
}

/** The site may have been changed since the last person began. */
export const forgetFloors = () => floors.clear();

export const icons = () => request("static/drawing/icons.svg");
export const welcome = () => request("api/study");
export const join = (body) => request("api/sessions", { body });
export const step = (token) => request("api/step", { token });
export const heartbeat = (token) => request("api/step", { token }, URGENT);
export const answer = (token, body) => request("api/answers", { token, body });
export const stop = (token) => request("api/stop", { token, body: {} }, URGENT);
