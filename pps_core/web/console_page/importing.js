// Importing the crew's list: what it will do is shown first, and the trainer may choose its columns.

import { byId, html, setText } from "../static/dom.js";
import * as api from "./api.js";
import { attempt } from "./view.js";

const COLUMNS = { id: "ID", name: "Name", last_name: "Last name, if apart", team: "Team" };
const MOST_ROWS = 500; // of those that need no decision
const MOST_NAMED = 20;

function close() {
  byId("preview").hidden = true;
  byId("preview").replaceChildren();
}

function chooser({ headers, columns }, options, chosen) {
  const selects = Object.keys(COLUMNS).map((what) =>
    html(
      "select",
      { id: `column-${what}`, name: what },
      html("option", { value: "" }, "None"),
      headers.map((header, place) =>
        html(
          "option",
          { value: place, selected: columns[what] === place },
          header || "(no header)",
        ),
      ),
    ),
  );
  const headless = html("input", {
    id: "headless",
    type: "checkbox",
    checked: "no_headers" in options,
  });
  const onchange = () => {
    const places = Object.fromEntries(selects.map(({ name, value }) => [name, value]));
    chosen(headless.checked ? { ...places, no_headers: "" } : places);
  };
  return html(
    "div",
    { onchange },
    html(
      "div",
      { class: "row columns" },
      selects.map((select) => html("label", {}, COLUMNS[select.name], select)),
    ),
    html("p", {}, html("label", {}, headless, " The first row is a worker, and holds no headers")),
  );
}

function outcome({ line, action, old_name: oldName, has_record: hasRecord }) {
  if (action === "added") return hasRecord ? "Added, with the record under this ID" : "Added";
  if (action === "updated") return "Updated";
  return html(
    "label",
    {},
    html("input", { type: "checkbox", value: line }),
    " The same person as ",
    html("bdi", {}, oldName),
  );
}

function table(rows) {
  const cells = (row) => [row.line, row.participant, row.name, row.team, outcome(row)];
  const line = (row) =>
    html(
      "tr",
      {},
      cells(row).map((cell) => html("td", { dir: "auto" }, cell)),
    );
  const head = ["Line", "ID", "Name", "Team", "Will be"].map((name) =>
    html("th", { scope: "col" }, name),
  );
  return html(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": "What will change" },
    html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows.map(line))),
  );
}

function remarks({ notes, absent, unlisted }, renamed) {
  const more = unlisted.length > MOST_NAMED ? ` and ${unlisted.length - MOST_NAMED} more` : "";
  return [
    ...notes,
    renamed > 0 &&
      `IDs that belong to another name today: ${renamed}. These lines are left out, unless you` +
        " tick that it is the same person, who then keeps the record and the cards.",
    absent > 0 && `Not in this file, and kept until you withdraw them: ${absent}.`,
    unlisted.length > 0 &&
      `Not on the list, and so without a card: ${unlisted.slice(0, MOST_NAMED).join(", ")}${more}.` +
        " After the import, select each one to join their record to a listed worker.",
  ].filter(Boolean);
}

async function preview(file, options = {}) {
  const plan = await api.enlist(file, { ...options, preview: "" });
  const renamed = plan.rows.filter(({ action }) => action === "renamed");
  const others = plan.rows.filter(({ action }) => action === "added" || action === "updated");
  const changes = table([...renamed, ...others.slice(0, MOST_ROWS)]);
  const lines = (state) => [...changes.querySelectorAll(`input${state}`)].map((box) => box.value);
  async function apply() {
    const [rename, skip] = [lines(":checked"), lines(":not(:checked)")];
    const { added, updated, unchanged } = await api.enlist(file, { ...options, rename, skip });
    const left = skip.length ? `, left out ${skip.length}` : "";
    setText(byId("imported"), `Added ${added}, updated ${updated}, unchanged ${unchanged}${left}.`);
    close();
    byId("import").focus();
  }
  const counts = `To add: ${plan.added}. To update: ${plan.updated - renamed.length}. Unchanged: ${plan.unchanged}.`;
  const focused = byId("preview").querySelector(":focus")?.id || "preview-title";
  const parts = [
    html(
      "h2",
      { id: "preview-title", tabindex: -1 },
      "Import ",
      html("bdi", {}, file.name),
      plan.sheet && `, sheet ${plan.sheet}`,
    ),
    chooser(plan, options, (chosen) => attempt("The import", () => preview(file, chosen))),
    html(
      "p",
      { role: "status", class: plan.problem && "note" },
      plan.problem ? `Cannot import: ${plan.problem}.` : counts,
    ),
    ...(plan.problem ? [] : remarks(plan, renamed.length)).map((words) =>
      html("p", { class: "note" }, words),
    ),
    renamed.length + others.length > 0 && changes,
    html(
      "div",
      { class: "row" },
      html(
        "button",
        { class: "primary", disabled: !!plan.problem, onclick: () => attempt("The import", apply) },
        "Import",
      ),
      html("button", { onclick: close }, "Cancel"),
    ),
  ];
  byId("preview").replaceChildren(...parts.filter(Boolean));
  byId("preview").hidden = false;
  byId(focused).focus();
}

byId("import").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  const [chosen] = target.files;
  setText(byId("imported"), "");
  close();
  // A copy, so that what is imported is what was shown, though the file be saved again.
  await attempt("The import", async () =>
    preview(new File([await chosen.arrayBuffer()], chosen.name)),
  );
  target.value = "";
};
