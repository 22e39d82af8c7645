// Grids and lists that a script lays out, whose elements are not in the order in which they are drawn.

const GRIDS = "[role=grid], [role=treegrid], [role=table]";
const GRID_CELLS = "[role=gridcell], [role=cell], [role=columnheader], [role=rowheader]";

/** @typedef {{parts: Element[], cells: Element[]}} DrawnRow a row with pinned columns may be several elements */

/** @template T @param {T[]} items @param {(item: T) => number} measure */
const sortedBy = (items, measure) => items.map((item) => ({ item, at: measure(item) })).sort((a, b) => a.at - b.at).map(({ item }) => item);

/** @param {Element} element */
const topOf = (element) => Math.round(element.getBoundingClientRect().top);

/** A grid may draw its frozen cells a second time, on top of the first. @param {Element[]} cells those of one row */
const withoutCopies = (cells) =>
  [...Map.groupBy(cells, (cell) => cell.ariaColIndex ?? cell).values()].map((copies) =>
    copies.length > 1 ? (copies.findLast(isVisible) ?? copies[0]) : copies[0]);

/** @param {Element[]} parts @returns {Element[]} their cells, from the first column on */
function cellsOf(parts) {
  const direction = getComputedStyle(parts[0]).direction === "rtl" ? -1 : 1;
  const isOwn = (/** @type {Element} */ cell) => parts.some((part) => cell.parentElement?.closest("[role=row]") === part);
  const cells = parts.flatMap((part) => [...part.querySelectorAll(GRID_CELLS + ", th")]).filter((e) => isOwn(e) && e.checkVisibility());
  return sortedBy(parts.length > 1 ? withoutCopies(cells) : cells, (cell) => direction * cell.getBoundingClientRect().left);
}

/** @param {Element} grid @returns {DrawnRow[]} from the top down; none if the element is no such grid */
function drawnRows(grid) {
  if (grid instanceof HTMLTableElement || !grid.matches(GRIDS)) return [];
  const isOwn = (/** @type {Element} */ row) => row.closest(GRIDS) === grid && isVisible(row) && !row.closest("[aria-hidden=true]");
  const all = [...grid.querySelectorAll("[role=row]:not(th)")].filter(isOwn);
  // Rows that are scrolled out of sight lie above the headers, and rows that are being sorted lie anywhere.
  const numbered = all.every((row) => row.ariaRowIndex);
  const placeOf = (/** @type {Element} */ row) =>
    numbered ? Number(row.ariaRowIndex) : topOf(row) - (row.querySelector("[role=columnheader]") ? 1e9 : 0);
  return sortedBy([...Map.groupBy(all, placeOf)], ([place]) => place)
    .flatMap(([, parts]) => (parts[0].parentNode === parts[1]?.parentNode ? parts.map((part) => [part]) : [parts]))
    .map((parts) => ({ parts, cells: cellsOf(parts) }))
    .filter(({ cells }) => cells.length);
}

/** What a grid holds besides its rows, such as a pager or the editor of a cell. @param {Element} grid */
const besideRows = (grid) => [...grid.children].filter((child) => !child.matches("[role=row]") && !child.querySelector("[role=row]"));

/** childrenOf, but those of a virtual list, which places each by its own style, from the top down. @param {Element} element */
function drawnChildren(element) {
  const children = childrenOf(element);
  const isPlaced = (/** @type {Node} */ child) =>
    child instanceof HTMLElement && child.hasAttribute("style") && Boolean(child.style.top || child.style.transform);
  if (children.length < 3 || !children.every(isPlaced)) return children;
  return sortedBy(/** @type {Element[]} */ (children), topOf);
}
