// A few words for a control that has no name, from whatever else its markup says.

const TOOLTIPS = ["title", "alt", "aria-label", "data-tooltip", "data-tip", "data-title", "data-original-title", "data-bs-title"];
const CODE_NAMES = ["data-icon", "data-action", "data-command", "data-testid", "data-test", "data-cy"];
const ICON_CLASS = /^(?:fa|bi|mdi|pi|ti|ri|bx|la|ion|lucide|feather|octicon|codicon|glyphicon|icon|[a-z]+-icon)-([a-z][a-z-]+)$/;
const ICON_STYLES = /^(fw|lg|xs|sm|md|solid|regular|light|brands|spin|stack|inverse|button|only|small|large|wrapper|container)$/;

/** Frameworks make up ids and classes that say nothing. @param {string | null | undefined} word */
const isTelling = (word) => Boolean(word) && /[a-z]{3}/i.test(word ?? "") && !/\d.*\d|[:«]|^(css|sc|jss)-|^_/.test(word ?? "");

/** @param {string | null | undefined} address */
const lastPart = (address) => (/^(data|blob|javascript):/.test(address ?? "") ? "" : (address?.match(/[^/#]+(?=\/?$)/)?.[0] ?? ""));

/** The words just before a field, which a page meant as its label. @param {Element} field */
function captionOf(field) {
  for (let box = /** @type {Element | null} */ (field), level = 0; box && level < 3; box = box.parentElement, level++) {
    if (box.matches(ROWS)) return "";
    const before = box.previousElementSibling;
    if (before?.matches("input, select, textarea, button") || before?.querySelector("input, select, textarea")) return "";
    const text = before && before.ariaHidden !== "true" ? contentOf(before) : ""; // an editor hides its line numbers so
    if (text) return text.length < 40 ? text : "";
  }
  return "";
}

/** @param {Element | null} element */
const longestClass = (element) => [...(element?.classList ?? [])].filter(isTelling).sort((a, b) => b.length - a.length)[0] ?? "";

/** A shape of a diagram is known by the text of its group, and by its own or its group's class. @param {SVGElement} shape */
function shapeHint(shape) {
  const group = closest(shape, (e) => e instanceof SVGGElement && e.textContent.trim() !== "");
  const own = shape.parentElement === group ? "" : longestClass(shape.parentElement);
  const kind = own.length > longestClass(shape).length ? own : longestClass(shape);
  if (!group || group.textContent.length >= 40) return "";
  // Several labels of one kind are those of other shapes: the group is the whole diagram.
  const labels = new Set([...group.querySelectorAll("text")].filter((text) => text.textContent).map((text) => text.parentElement));
  return new Set([...labels].map(longestClass)).size < labels.size ? "" : `${group.textContent}: ${kind}`;
}

/** @param {Element} element @returns {string} empty if the page offers nothing */
function hintFor(element) {
  const parts = [element, ...[...element.querySelectorAll("*")].slice(0, 8)];
  const attribute = (/** @type {string[]} */ names) => parts.flatMap((part) => names.map((name) => part.getAttribute(name))).find(Boolean);
  const icons = () => parts.flatMap((part) => [...part.classList].flatMap((name) => ICON_CLASS.exec(name)?.[1] ?? []));
  const sources = [
    () => attribute(TOOLTIPS),
    () => element.ariaDescribedByElements?.map((other) => other.textContent).join(" "),
    () => (element.matches("input, select") || isEditable(element) ? captionOf(element) : element.textContent),
    () => (element instanceof SVGElement ? shapeHint(element) : ""),
    () => attribute(CODE_NAMES),
    () => icons().find((name) => !ICON_STYLES.test(name)),
    () => lastPart(element.querySelector("use")?.href.baseVal || element.querySelector("img")?.getAttribute("src")),
    () => [element.getAttribute("name"), element.getAttribute("id")].find(isTelling),
    () => lastPart(element.getAttribute("href")),
    () => longestClass(element),
  ];
  for (const source of sources) {
    const hint = squeeze(source() ?? "");
    if (hint) return clip(hint, 48);
  }
  return "";
}
