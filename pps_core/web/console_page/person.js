// One person: their belief over time, and what the experimenter can do for them.

import { byId, html, setText } from "../static/dom.js";
import * as api from "./api.js";
import { withdrawal } from "./confirmation.js";
import { drawCourse } from "./course.js";
import { robotState } from "./people.js";
import { attempt } from "./view.js";

const MARKS = {
  participant: "Count as participant",
  pilot: "Mark as pilot",
  dropout: "Mark as dropout",
};

let open = null;

class Panel {
  constructor({ id, participant }) {
    const button = (label, action) =>
      html("button", { onclick: () => attempt(label, action) }, label);
    const { start, question } = withdrawal(participant);
    this.id = id;
    this.facts = html("p", { class: "hint" });
    this.note = html("p", { class: "note", role: "status" });
    this.charts = html("div");
    this.skip = button("Show on screen instead", () => api.skip(participant));
    this.release = button("Move to another tablet", () => api.release(participant));
    this.marks = {};
    for (const [mark, label] of Object.entries(MARKS)) {
      this.marks[mark] = button(label, () => api.mark(participant, mark));
    }
    byId("person").replaceChildren(
      html("h2", { id: "person-title", tabindex: -1 }, html("bdi", {}, participant)),
      this.facts,
      html("div", { class: "row" }, this.skip, this.release, Object.values(this.marks), start),
      this.note,
      question,
      this.charts,
    );
  }

  update(member, robot) {
    const { role, status, released } = member;
    const joined = new Date(1000 * member.joined).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    setText(this.facts, [role, member.arm || "no arm yet", status, `joined ${joined}`].join(" · "));
    setText(
      this.note,
      released ? "Released: type this ID on the other tablet to go on there." : "",
    );
    this.skip.hidden = !["waiting", "stopped"].includes(robot);
    this.release.disabled = released;
    this.marks.participant.hidden = role !== "pilot";
    this.marks.pilot.hidden = role !== "participant";
    this.marks.dropout.hidden = status !== "active";
    if (this.charted !== member.number) this.chart(member);
  }

  async chart({ participant, number }) {
    this.charted = number;
    try {
      const courses = await api.beliefs(participant);
      const none = html(
        "p",
        { class: "hint" },
        "Their belief appears after the first lesson step.",
      );
      if (this.charted !== number) return;
      const tables = () => [...this.charts.querySelectorAll(".steps")];
      const scrolled = tables().map(({ scrollTop }) => scrollTop);
      this.charts.replaceChildren(...(courses.length ? courses.map(drawCourse) : [none]));
      tables().forEach((table, index) => (table.scrollTop = scrolled[index] ?? 0));
    } catch {
      this.charted = null; // the next update tries again, and reports a lost connection
    }
  }
}

export function showPerson(overview, selected) {
  const member = overview.members.find(({ id }) => id === selected);
  byId("person").hidden = !member;
  if (!member) {
    byId("person").replaceChildren();
    open = null;
    return;
  }
  if (open?.id !== member.id) open = new Panel(member);
  open.update(member, robotState(overview, member));
}
