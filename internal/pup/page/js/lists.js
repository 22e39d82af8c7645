// Choosing in a list, and seeing what the page made of the choice.

/** How long a page may take to show a choice. Controlled components first put the old one back. */
const CHOICE_MS = 1500;

/**
 * @typedef {object} Choice
 * @property {Element} list the one that is being chosen in
 * @property {string[]} before what it showed
 * @property {HTMLSelectElement} [twin] the native list that holds its value
 * @property {Set<Element>} [earlier] what was in sight before it was opened
 * @property {number} [madeAt] when an option was clicked
 */

/** @type {Choice} */
let choice = { list: rootElement(), before: [] };

/** @param {HTMLSelectElement} list @returns {Element | undefined} what a library draws in place of a list that it has hidden */
function widgetOf(list) {
  const { width, height } = list.getBoundingClientRect();
  if (isVisible(list) && list.ariaHidden !== "true" && width > 2 && height > 2) return undefined;
  const isWidget = (/** @type {Element} */ e) => e !== list && SUITS.select(e) && e.getAttribute("role") !== "listbox";
  const beside = list.nextElementSibling;
  if (beside && [beside, ...descendants(beside)].some(isWidget)) return isVisible(beside) ? beside : undefined;
  return [list.parentElement, list.parentElement?.parentElement].filter((box) => box instanceof Element).find(SUITS.select);
}

/** @param {HTMLSelectElement} list @param {string} value @returns {HTMLOptionElement} */
function optionFor(list, value) {
  const options = [...list.options];
  const quoted = (/** @type {string[]} */ texts) => clip(texts.map((text) => JSON.stringify(squeeze(text))).join(", "), 600);
  /** @type {((o: HTMLOptionElement) => boolean)[]} */
  const tests = [
    (option) => squeeze(option.label) === squeeze(value),
    (option) => option.value === value,
    (option) => plainName(squeeze(option.label)) === plainName(value),
  ];
  const matches = tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
  if (!matches.length) {
    const offered = quoted(options.map((option) => option.label));
    throw new Refusal("option_not_found", `${describe(list)} has no option ${quoted([value])}; it has ${offered}`, true);
  }
  const values = matches.map((option) => option.value);
  if (new Set(values).size > 1) {
    throw new Refusal("ambiguous_element", `${matches.length} options are called ${quoted([value])}; their values are ${quoted(values)}`);
  }
  if (matches[0].matches(":disabled")) throw new Refusal("element_disabled", `the option ${quoted([value])} is disabled`, true);
  return matches[0];
}

/** @typedef {{native: boolean, open: boolean, search: number, opener: number, labels: string[], held: boolean[]}} List */

/** @param {{id: number, values: string[]}} request @returns {List} a native list is set; any other is only described */
function choose({ id, values }) {
  const element = elementOf(id);
  const list = controlIn(element, (e) => e instanceof HTMLSelectElement && (e === element || isVisible(e)));
  report(list ?? element);
  if (!(list instanceof HTMLSelectElement)) return drawnList(element, values);
  requireEnabled(list);
  if (values.length > 1 && !list.multiple) throw new Refusal("invalid_arguments", `${describe(list)} takes one option`);
  const chosen = values.map((value) => optionFor(list, value));
  const labels = chosen.map((option) => squeeze(option.label));
  const widget = widgetOf(list);
  if (widget) return drawnList(widget, labels, list);

  watchInput({});
  expectChanges(list);
  list.focus();
  if (list.multiple) for (const option of list.options) option.selected = chosen.includes(option);
  else chosen[0].selected = true;
  choice = { list, before: [], twin: list };
  announceChange(list);
  guard.result.arrived = true;
  return { native: true, open: false, search: 0, opener: 0, labels, held: [] };
}

/** @param {Element} element @param {string[]} labels @param {HTMLSelectElement} [twin] the hidden list behind it @returns {List} */
function drawnList(element, labels, twin) {
  const list = twin ? (controlIn(element, (e) => roleOf(e) === "combobox") ?? element) : element;
  const showsOptions = roleOf(list) === "listbox" && descendants(list).some((e) => SUITS.option(e) && isVisible(e));
  const open = list.ariaExpanded === "true" || showsOptions;
  const mayBeFading = performance.now() - (choice.madeAt ?? Infinity) < CHOICE_MS; // or open, after a call that chose nothing
  const stillOpen = choice.list === list && (open || mayBeFading);
  choice = { list, before: shownChoice(list), twin, earlier: stillOpen ? choice.earlier : open ? undefined : inSight(rootElement()) };
  const search = isEditable(list) && !isReadOnly(list) ? numberOf(list) : 0;
  return { native: false, open, search, opener: numberOf(element), labels, held: labels.map((label) => hasTag(list, label)) };
}

/** The texts of a closed list. One that is a search field shows the choice beside itself. @param {Element} list @returns {string[]} */
function shownChoice(list) {
  let box = list;
  for (let outer; isEditable(list) && (outer = box.parentElement) && outer.clientHeight < 100; box = outer) {
    if (outer.querySelectorAll("[role=combobox]").length > 1) break;
  }
  /** @param {Node} node @returns {string[]} */
  const textsIn = (node) => {
    if (node instanceof Text) return [node.data];
    if (!(node instanceof Element) || UNRENDERED.has(node.localName)) return [];
    if (node === list && isEditable(list)) return [textIn(list)];
    // What is announced to screen readers names the option that was clicked, whether or not it was kept.
    const isAside = node.matches(`[role=listbox], select, [aria-hidden=true]`) || (node.matches(LIVE_REGIONS) && node.clientWidth < 3);
    if (node !== box && !contains(node, list) && (isAside || !isVisible(node))) return [];
    const texts = childrenOf(node).flatMap(textsIn).filter(squeeze);
    return texts.length ? texts : [node === list ? contentOf(node) : statedName(node, true) || contentOf(node)];
  };
  return [...textsIn(box), isEditable(list) ? "" : (list.getAttribute("title") ?? "")].map(squeeze).filter(Boolean);
}

/** A framework may put a new list in the place of the old. @param {HTMLSelectElement} list */
function currentList(list) {
  const same = (/** @type {Element} */ e) => ["id", "name"].every((name) => e.getAttribute(name) === list.getAttribute(name));
  const [found, rival] = list.isConnected ? [list] : descendants(document).filter((e) => e instanceof HTMLSelectElement).filter(same);
  return rival ? undefined : found;
}

/** Waits for the list to show a choice. @param {{values: string[]}} request @returns {Promise<boolean>} false if that cannot be told */
async function confirmChoice({ values }) {
  const { list, before, twin } = choice;
  choice.madeAt = performance.now();
  const wanted = values.map((value) => plainName(squeeze(value)));
  const mentions = (/** @type {string[]} */ texts) => wanted.every((value) => texts.join(" ").toLowerCase().includes(value));
  const names = (/** @type {string[]} */ texts) =>
    wanted.every((value) => [texts.join(" "), ...texts].flatMap((text) => [text, ...text.split(", ")]).map(plainName).includes(value));
  for (const began = performance.now(); ; await nextChange()) {
    const native = twin && currentList(twin);
    if (twin ? !native : !list.isConnected) return false;
    const isChosen = (/** @type {Element} */ e) => e.ariaSelected === "true" && SUITS.option(e) && belongsToList(e);
    const selected = native ? [...native.selectedOptions] : descendants(document).filter(isChosen);
    if (wanted.every((value) => selected.some((option) => plainName(nameOf(option)) === value))) return true;
    const shown = native ? [valueShown(native)] : roleOf(list) === "listbox" ? [] : shownChoice(list);
    const changed = !native && String(shown) !== String(before);
    if (!native && (names(shown) || (changed && mentions(shown) && !mentions(before)))) return true;
    const tookItOut = names(before);
    if (changed && !tookItOut) return false; // it shows the choice in words of its own
    if (performance.now() - began < CHOICE_MS && timersRun) continue;
    if (!native && !tookItOut && (roleOf(list) !== "combobox" || mentions(shown))) return false;
    const showing = JSON.stringify(shown.join(" "));
    throw new Refusal("value_rejected", `the page did not keep the choice: ${describe(native ?? list)} shows ${showing}`);
  }
}
