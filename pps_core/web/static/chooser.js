// Choosing among a study's languages: buttons on the start page, and a list in the bar.

import { html } from "./dom.js";
import { language, say, useLanguage } from "./language.js";
import { linkQuery } from "./session.js";

let offered = { languages: ["en"], phrases: {} };
let redraw = () => {};

const base = (code) => code.split("-")[0].toLowerCase();
const ends = (code) => base(code) + code.split("-").at(-1).toLowerCase();

/** As its speakers write it. */
function nameOf(code) {
  const name = new Intl.DisplayNames([code], { type: "language" }).of(code);
  return name.charAt(0).toLocaleUpperCase(code) + name.slice(1);
}

/** Use the first of the `wished` languages that the study has, or else the link's or browser's. */
export function prefer(...wished) {
  const { languages, phrases } = offered;
  const match = (wish) =>
    languages.find((code) => code.toLowerCase() === wish.toLowerCase()) ??
    languages.find((code) => ends(code) === ends(wish)) ?? // zh-Hant-TW for zh-TW
    languages.find((code) => base(code) === base(wish));
  const wishes = [...wished, linkQuery().get("lang")];
  const code = [...wishes, ...navigator.languages].filter(Boolean).map(match).find(Boolean);
  useLanguage(code ?? languages[0], phrases[code ?? languages[0]]);
}

export const offer = (welcome) => (offered = welcome);

/** What to call when the person chooses another language, from now on. */
export const whenChosen = (then) => (redraw = then);

function choose(code) {
  prefer(code);
  redraw();
}

export function languageButtons() {
  const button = (code) => {
    const state = { lang: code, "aria-pressed": String(code === language()) };
    return html("button", { ...state, onclick: () => choose(code) }, nameOf(code));
  };
  const group = { class: "languages", role: "group", "aria-label": say("Language") };
  return offered.languages.length > 1 && html("div", group, offered.languages.map(button));
}

export function fillLanguageList(select) {
  const option = (code) => html("option", { value: code, lang: code }, nameOf(code));
  if (!select.length) select.append(...offered.languages.map(option));
  select.hidden = select.length < 2;
  if (select.hidden) return;
  select.value = language();
  select.setAttribute("aria-label", say("Language"));
  select.onchange = () => {
    choose(select.value);
    select.focus(); // arrow keys go on choosing
  };
}
