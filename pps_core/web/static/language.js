// The reader's language. Until `useLanguage` is called, and for anything not translated, English.

const BLANK = /\{(\w+)\}/g;

let code = "en";
let phrases = {}; // by their English, as GET /api/study gives them

export const language = () => code;

export function useLanguage(chosen, translations = {}) {
  [code, phrases] = [chosen, translations];
  document.documentElement.lang = code;
}

export const spell = (number, digits = { maximumFractionDigits: 6 }) =>
  number.toLocaleString(code, digits);

function filled(sentence, values) {
  const text = (value) => (typeof value === "number" ? spell(value) : value);
  return sentence.replace(BLANK, (blank, name) => text(values[name] ?? blank));
}

/**
 * `say("Step {number} of {count}", { number, count })`. A table may hold `say("...")`, which is
 * English as the page loads, for a later `say` to translate. Babel finds no call that is inside
 * another, or inside a template literal.
 */
export const say = (sentence, values = {}) => filled(phrases[sentence] ?? sentence, values);

/** For words that are one in English and several elsewhere: gettext's context tells which. */
export const sayIn = (context, sentence) => phrases[`${context}\u0004${sentence}`] ?? sentence;

/** As `say`, in the form that suits `count`, which also fills `{count}`. */
export function sayCount(one, several, count, values = {}) {
  const form = phrases[`${one}|${new Intl.PluralRules(code).select(count)}`];
  return filled(form ?? (count === 1 ? one : several), { count, ...values });
}

/** A server refuses in English. The sentence that it filled in is found by its other words. */
export function fromServer(message) {
  for (const sentence of Object.keys(phrases).filter((key) => !key.startsWith("{"))) {
    const literal = sentence.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
    const found = message.match(`^${literal.replace(BLANK, "(?<$1>.+)")}$`);
    if (found) return say(sentence, found.groups);
  }
  return message;
}

/** A step, a floor or the welcome in this language. Answers name what is in its `original`. */
export function translated(original) {
  const copy = structuredClone({ ...original, phrases: null, translations: null });
  for (const [path, text] of Object.entries(original.translations?.[code] ?? {})) {
    const keys = path.split(".");
    keys.slice(0, -1).reduce((part, key) => part[key], copy)[keys.at(-1)] = text;
  }
  return { ...copy, original };
}
