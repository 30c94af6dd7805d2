// What the browser remembers: a key and a language for each ID, for good, and who is taking part,
// for this tab. A new tab therefore never opens on another person's session.

// A proxy may serve several studies from one host, each under its own path.
export const STUDY = location.pathname === "/" ? "pps" : `pps${location.pathname}`;

const CURRENT = `${STUDY}.session`;
const fold = (participant) =>
  participant
    .replace(/\p{Cf}/gu, "")
    .normalize()
    .toLowerCase();
const languageName = (participant) => `${STUDY}.language.${fold(participant)}`;

/** A key may have been stored under an ID with invisible characters in it. */
function keyName(participant) {
  const exact = `${STUDY}.key.${participant.normalize().toLowerCase()}`;
  return exact in localStorage ? exact : `${STUDY}.key.${fold(participant)}`;
}

/** Whether this browser has been used under an ID, and so would go on with that session. */
export const hasKey = (participant) => localStorage.getItem(keyName(participant)) !== null;

export const languageOf = (participant) => localStorage.getItem(languageName(participant));
export const keepLanguage = (participant, code) =>
  localStorage.setItem(languageName(participant), code);

export function forget(participant) {
  localStorage.removeItem(keyName(participant));
  localStorage.removeItem(languageName(participant));
}

/** The request to join under a typed ID. Its key is stored first, in case the reply is lost. */
export function joinById(participant) {
  let key = localStorage.getItem(keyName(participant));
  if (!key) {
    const bytes = crypto.getRandomValues(new Uint8Array(24));
    key = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    localStorage.setItem(keyName(participant), key);
  }
  return { participant, key };
}

/** Parameters that were added to a link which had some already may follow a second `?`. */
export const linkQuery = () => new URLSearchParams(location.search.replaceAll("?", "&"));

/** The request to join that a Prolific link holds, and the parameters that the link lacks. */
export function joinByLink() {
  const query = linkQuery();
  const names = ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"];
  // Outside Prolific a link still has its placeholders, such as {{%STUDY_ID%}}.
  const filled = (value) => value.trim() && !value.trim().startsWith("{{");
  const values = names.map((name) => query.getAll(name).find(filled)?.trim() ?? "");
  const [participant, study, submission] = values;
  return {
    // The link is the secret, so that it resumes in any browser.
    join: {
      participant,
      key: `prolific:${study}:${submission}`,
      study_id: study,
      session_id: submission,
    },
    missing: names.filter((_, index) => !values[index]),
  };
}

/** Whether this tab was last opened by another of Prolific's links, as for an earlier preview. */
export function isNewLink() {
  const [last, { key }] = [sessionStorage.getItem(`${STUDY}.link`), joinByLink().join];
  sessionStorage.setItem(`${STUDY}.link`, key);
  return last !== null && last !== key;
}

/**
 * The request to join, and any language, of a scanned card. Its key is null: a link stays in the
 * browser's history, so the code is typed. Only cards that release 0.1 printed have it in the link.
 */
export function takeCard() {
  const card = new URLSearchParams(location.hash.slice(1));
  if (!card.get("id")) return null;
  history.replaceState(null, "", location.pathname + location.search);
  return { join: { participant: card.get("id"), key: card.get("card") }, lang: card.get("lang") };
}

/** `{ participant, token, draft }` or null. `draft` is an answer that is still being made. */
export const recall = () => JSON.parse(sessionStorage.getItem(CURRENT));
export const remember = (session) => sessionStorage.setItem(CURRENT, JSON.stringify(session));
export const leave = () => sessionStorage.removeItem(CURRENT);

/** A step's half-made value, which outlasts a reload. Going on to another step drops it. */
export function draftOf({ number }) {
  const { draft, ...session } = recall() ?? {};
  const kept = draft?.number === number ? draft.value : null;
  if (draft && kept === null) remember(session);
  const isTheirs = () => recall() && recall().token === session.token;
  return {
    value: kept,
    save: (value) => isTheirs() && remember({ ...session, draft: { number, value } }),
  };
}
