// Element builders. Strings become text nodes, so no text is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** `html("button", { class: "primary", onclick }, "Go")`. Absent children are left out. */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Put the text of icons.svg in the page, for `icon` and the drawings to refer to. */
export function useIcons(source) {
  document.body.append(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
}

/** A decorative picture from icons.svg, as large as the text beside it. */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "-50 -50 100 100", "aria-hidden": "true" };
  return svg("svg", attributes, svg("use", { href: `#icon-${name}` }));
}

/** Plain text. An empty line starts a paragraph; other lines run on, except list items. */
export function paragraphs(text) {
  const parts = text.split(/\n\s*\n/).filter((part) => part.trim());
  const flowed = (part) => part.trim().replace(/\n(?!\s*([-*•]|\d+[.)])\s)/g, " ");
  const paragraph = (part) => {
    const [lead, ...items] = part.split(/(?:^|\n)\s*[-*•]\s+/);
    const bullets = items.map((item) => html("span", { class: "bullet" }, item));
    return html("p", { dir: "auto", class: part.includes("\n") && "items" }, lead, bullets);
  };
  return parts.map(flowed).map(paragraph);
}

export const byId = (id) => document.getElementById(id);

/** Unchanged text is left alone, so that a screen reader does not repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
