// Where a tablet finds the study, as QR codes.

import { html, svg } from "../static/dom.js";

/** From rows of modules. */
export function qrCode(code, label) {
  const squares = code.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `0 0 ${code.length} ${code.length}`;
  const attributes = { class: "qr", viewBox, role: "img", "aria-label": `QR code of ${label}` };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}

function picture({ url, code }) {
  const caption = html("figcaption", {}, html("a", { href: url, target: "_blank" }, url));
  return html("figure", {}, qrCode(code, url), caption);
}

export function drawAddresses([first, ...others]) {
  if (!first) {
    const setting = (text) => html("code", {}, text);
    return [
      html("p", {}, "No tablet can reach the study yet."),
      html(
        "p",
        { class: "hint" },
        ["Join the tablet's network, and start again with ", setting("--host 0.0.0.0")],
        [" or, under ROS, ", setting("host:=0.0.0.0"), ". A QR code will then be here."],
      ),
    ];
  }
  const more = html("details", {}, html("summary", {}, "On other networks"), others.map(picture));
  return others.length ? [picture(first), more] : [picture(first)];
}
