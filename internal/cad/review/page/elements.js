
/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(id: string) => HTMLInputElement} */
const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {Review} */
const review = JSON.parse(byId("data").textContent ?? "");

/**
 * Builds an element. Strings become text nodes, so nothing from a file is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @type {(n: number) => string} */
const figure = (n) => n.toLocaleString("en", n >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
/** @type {(kg: number | null) => string} */
const mass = (kg) => (kg === null ? "?" : kg < 1 ? `${figure(kg * 1000)} g` : `${figure(kg)} kg`);
/** @type {(omissions: Omission[]) => number} */
const instancesIn = (omissions) => omissions.reduce((sum, o) => sum + o.instances, 0);
/** @type {(text: string, tone?: string) => HTMLElement} */
const remark = (text, tone = "quiet") => element("p", { class: tone }, text);

/** @type {(n: number, noun: string) => string} */
const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** Makes a line do something, by pointer or keyboard. A list is one Tab stop. @param {HTMLElement} line @param {() => void} act */
function pickable(line, act) {
  line.classList.add("pickable");
  line.tabIndex = -1;
  line.onclick = act;
  line.onfocus = () => makeTabStop(line);
  line.onkeydown = (event) => {
    const lines = [...line.closest("[role=tabpanel]")?.querySelectorAll(".pickable:not([hidden])") ?? []];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) /** @type {HTMLElement | undefined} */ (lines[lines.indexOf(line) + step])?.focus();
    else if (event.key === "Enter" || event.key === " ") line.click();
    else return;
    event.preventDefault();
  };
  return line;
}

/** @param {Element | null} line */
function makeTabStop(line) {
  line?.closest("[role=tabpanel]")?.querySelector('.pickable[tabindex="0"]')?.setAttribute("tabindex", "-1");
  line?.setAttribute("tabindex", "0");
}

/** Makes a line choose some parts, or let go of them. @param {HTMLElement} line @param {string} label @param {Showable} showable */
const choosing = (line, label, showable) =>
  pickable(line, () => (line.hasAttribute("aria-current") ? clearSelection() : select(line, label, showable)));

/** @param {string} tag @param {string} tone @param {(Node | string)[]} text @param {string} [aside] */
const entry = (tag, tone, text, aside = "") =>
  element("div", { class: "entry" }, element("span", { class: tone }, tag), element("span", {}, ...text), element("span", { class: "figure" }, aside));

/** @param {string} heading @param {Omission[]} omissions */
const omitted = (heading, omissions) => omissions.length ? [
  element("h2", {}, heading),
  ...omissions.map((o) => entry(`${o.instances} ×`, "quiet", [element("b", {}, o.fileName), ` (${o.configuration}): ${o.reason}`])),
] : [];

/** @type {HTMLElement[]} */
const tabs = [];

/** @param {string} name @param {number | null} count @param {Node[]} content */
function addTab(name, count, content) {
  const id = name.toLowerCase();
  const tab = element("button", { type: "button", role: "tab", id: `${id}-tab`, "aria-controls": id }, name);
  if (count !== null) tab.append(element("small", {}, String(count)));
  const panel = element("div", { role: "tabpanel", id, "aria-labelledby": tab.id, "data-title": name, tabindex: "0" });
  for (const node of content) panel.append(node);
  tab.onclick = () => {
    for (const other of tabs) {
      other.ariaSelected = String(other === tab);
      other.tabIndex = other === tab ? 0 : -1;
      byId(other.getAttribute("aria-controls") ?? "").hidden = other !== tab;
    }
  };
  tab.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const next = step && tabs.at((tabs.indexOf(tab) + step) % tabs.length);
    if (next) { next.focus(); next.click(); }
  };
  tabs.push(tab);
  byId("tabs").append(tab);
  byId("side").append(panel);
  makeTabStop(panel.querySelector(".pickable"));
}

