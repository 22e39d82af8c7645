// The options of a list that a page draws itself. They need have no role, and may be drawn anywhere in the page.

const LIVE_REGIONS = "[aria-live]:not([aria-live=off]), [role=status], [role=log]";

/** How long a long list is paged through for one option. */
const PAGING_MS = 3000;

/** @param {Element} box */
const isFolded = (box) => box.clientHeight === 0 && box !== document.body && getComputedStyle(box).overflowY !== "visible";

/** @param {Element} box @param {Set<Element>} found @returns {Set<Element>} what a person can see in it, or scroll to */
function inSight(box, found = new Set()) {
  for (const child of childrenOf(box)) {
    if (!(child instanceof Element)) continue;
    const { display, opacity, visibility } = getComputedStyle(child);
    if (display === "none" || opacity === "0" || (display !== "inline" && display !== "contents" && isFolded(child))) continue;
    const { height, right } = child.getBoundingClientRect();
    if (visibility === "visible" && (display === "contents" || (height > 0 && right + scrollX > 0))) found.add(child);
    inSight(child, found);
  }
  return found;
}

/** Whether an element came into sight when the list was opened. @param {Element} element */
const cameWithList = (element) => choice.earlier?.has(element) === false && !element.closest(LIVE_REGIONS) && !isEditable(element);

/** Whether an element is known to be a part of the list that is being chosen in. @param {Element} element */
const belongsToList = (element) =>
  [choice.list, ...(choice.list.ariaControlsElements ?? [])].some((own) => contains(own, element)) ||
  (cameWithList(element) && isVisible(element));

/** @param {Element} element */
const looksLikeOption = (element) =>
  SUITS.option(element) ||
  (!CONTROLS.has(roleOf(element)) && !element.closest("a[href], button, [role=combobox]") &&
    (element.closest("[role=listbox], [role=menu], [role=option]") !== null || getComputedStyle(element).cursor === "pointer"));

/** @param {Element} element @param {number} rank that of its name @returns {number} its rank as an option; 0 if it is none */
function rankAsOption(element, rank) {
  // A virtual list may keep a second set of options, in a box of no size, for screen readers.
  if (!isShown(element) || isFolded(element.closest("[role=listbox]") ?? document.body)) return 0;
  if (cameWithList(element)) return rank / 2;
  const wasShut = choice.earlier && choice.list.ariaExpanded !== null && !belongsToList(element);
  return !wasShut && looksLikeOption(element) ? 3 + rank : 0;
}

/** Pages through a list that draws only the options in view, until it shows this one. @param {{label: string}} request */
async function seekOption({ label }) {
  const offers = (/** @type {ParentNode} */ root) => descendants(root).some((e) => rankFor(e, squeeze(label), "option"));
  const isPane = (/** @type {Element} */ e) =>
    e.clientHeight > 40 && e.scrollHeight > e.clientHeight + 20 && getComputedStyle(e).overflowY !== "visible" && belongsToList(e);
  let pane;
  for (let look = 0; look < 5 && !pane; look++) {
    await nextChange();
    if (offers(document)) return;
    pane = descendants(document).findLast(isPane);
  }
  for (let top = 0, end = performance.now() + PAGING_MS; pane && top < pane.scrollHeight && performance.now() < end; ) {
    pane.scrollTo({ top, behavior: "instant" });
    await nextFrame();
    await nextFrame();
    if (offers(pane) || !pane.clientHeight) return;
    top += pane.clientHeight;
  }
}

/** A click on a chosen option of a list of several would take it out. @param {{id: number}} request */
function isAmongChosen({ id }) {
  const option = closest(elementOf(id), SUITS.option);
  if (!option || !closest(option, (e) => e.ariaMultiSelectable === "true" || roleOf(e) === "menuitemcheckbox")) return false;
  return option.ariaSelected === "true" || option.ariaChecked === "true";
}

/** Whether a field shows a choice as a tag, with a mark that removes it. @param {Element} field @param {string} label */
function hasTag(field, label) {
  let frame = isEditable(field) ? field : null;
  const isFrameOfField = (/** @type {Element} */ box) =>
    [box, ...box.querySelectorAll(":scope > fieldset")].some((e) => parseFloat(getComputedStyle(e).borderBottomWidth) > 0);
  for (let level = 0; frame && !isFrameOfField(frame); level++) frame = level < 6 ? parentOf(frame) : null;
  if (!frame || descendants(frame).some((e) => e !== field && isEditable(e) && isVisible(e))) return false;
  const isTag = (/** @type {Element} */ e) =>
    !contains(e, field) && plainName(squeeze(e.textContent).replace(/[×✕]/, "").trim()) === plainName(squeeze(label)) && isVisible(e) &&
    !e.closest("[role=listbox], label") && descendants(e).some((part) => part.matches("a, button, svg, [role=button]"));
  return descendants(frame).some(isTag);
}
