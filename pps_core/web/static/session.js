// What the browser remembers: a key for each ID, for good, and who is taking part, for this tab.
// A new tab therefore never opens on another person's session.

const CURRENT = "pps.session";
const keyName = (participant) => `pps.key.${participant.normalize().toLowerCase()}`;

/** Whether this browser has been used under an ID, and so would go on with that session. */
export const hasKey = (participant) => localStorage.getItem(keyName(participant)) !== null;
export const forgetKey = (participant) => localStorage.removeItem(keyName(participant));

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

/** The request to join that a Prolific link holds, and the parameters that the link lacks. */
export function joinByLink() {
  const query = new URLSearchParams(location.search);
  const names = ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"];
  const values = names.map((name) => query.get(name)?.trim() ?? "");
  const [participant, study, submission] = values;
  return {
    // The link is the secret, so that it resumes in any browser.
    join: {
      participant,
      key: `prolific:${study}:${submission}`,
      study_id: study,
      session_id: submission,
    },
    // Outside Prolific a link still has its placeholders, such as {{%STUDY_ID%}}.
    missing: names.filter((_, index) => !values[index] || values[index].startsWith("{{")),
  };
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
