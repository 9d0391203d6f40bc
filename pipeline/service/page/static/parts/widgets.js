// @ts-nocheck
// The small parts that several screens are made of.

import { frogShape } from "../pond/frog.js";
import { fill, h, s } from "./dom.js";
import { icon } from "./icons.js";

/** While the work that a press began is under way, further presses do nothing. */
export function button(picture, label, action, kind = "") {
  async function onclick() {
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", true);
    try {
      await action();
    } finally {
      element.removeAttribute("aria-busy");
    }
  }
  const element = h(
    "button.button",
    { type: "button", class: kind, onclick },
    picture && icon(picture),
    h("span", label),
  );
  return element;
}

export const linkButton = (picture, label, href, kind = "") =>
  h("a.button", { href, class: kind }, picture && icon(picture), h("span", label));

/** A disabled button would drop the keyboard's focus, so this one only looks it, and ignores clicks. */
export function enable(element, enabled) {
  element.setAttribute("aria-disabled", !enabled);
}

/** A form whose one button begins a game. It stays pressed until the service has answered. */
export function startForm(label, start, ...fields) {
  const submit = h("button.button.main.large", label);
  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    await start().finally(() => (submit.disabled = false));
  }
  return h("form.card", { onsubmit }, fields, submit);
}

export const frogPicture = (clan = 0) =>
  s("svg.picture", { viewBox: "-21 -19 42 42", "aria-hidden": "true" }, frogShape(clan));

export function emptyCard(title, ...content) {
  const sleeper = s("svg", { viewBox: "-20 -20 40 40", "aria-hidden": "true" }, s("use", { href: "#sleeper" }));
  return h("section.card.empty", sleeper, h("h1", title), content);
}

/** Large numbers, each a pair of a label and a value. */
export const figures = (pairs) =>
  h(
    "dl.figures",
    pairs.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
  );

/** `columns` has each column's heading, and the function that gives its cell. The second column is the name. */
export const table = (rows, columns) =>
  h(
    "table",
    h(
      "thead",
      h(
        "tr",
        columns.map(([heading]) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      rows.map((row) =>
        h(
          "tr",
          { class: row.own && "own" },
          columns.map(([, cell]) => h("td", cell(row))),
        ),
      ),
    ),
  );

/** One of a few options, each with `value`, `label` and perhaps `disabled` or a `title` for a picture. */
export function choice(name, legend, options, chosen, choose) {
  const radio = ({ value, label, disabled, title }) =>
    h(
      "label",
      { title },
      h("input", {
        type: "radio",
        name,
        value: String(value),
        checked: value === chosen,
        disabled,
        "aria-label": title,
        onchange: () => choose(value),
      }),
      h("span", label),
    );
  return h("fieldset.choice", h("legend", legend), h("div", options.map(radio)));
}

export function menu(name, label, options, chosen, choose) {
  const option = ({ value, label }) => h("option", { value, selected: value === chosen }, label);
  return h(
    "select",
    { name, "aria-label": label, onchange: (event) => choose(event.target.value) },
    options.map(option),
  );
}

/** Fill a form anew, and keep the focus on the field of the same name. */
export function refill(form, ...children) {
  const name = form.contains(document.activeElement) && document.activeElement.name;
  fill(form, children);
  const fields = [...form.querySelectorAll("[name]")].filter((field) => field.name === name);
  (fields.find((field) => field.checked) ?? fields[0])?.focus({ preventScroll: true });
}

/** A line that screen readers speak whenever it changes. */
export function statusLine() {
  const element = h("p.status", { role: "status" });
  const say = (text, mood = "") => {
    element.className = `status ${mood}`;
    element.textContent = text;
  };
  return [element, say];
}

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const reveal = (element) => element.scrollIntoView({ block: "nearest", behavior: isCalm() ? "auto" : "smooth" });
