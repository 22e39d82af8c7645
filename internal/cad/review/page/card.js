
/** Shows all that is known of one line of the BOM, or nothing. @param {Row | undefined} row */
function showCard(row) {
  const card = byId("card");
  card.hidden = !row;
  if (!row) return;
  const shapes = [...new Set(row.parts.map((i) => review.parts[i].shape))];
  const box = shapes.length === 1 ? review.shapes[shapes[0]].box : null;
  /** @type {[string, Node | string | null][]} */
  const facts = [
    ["File", row.fileName], ["Configuration", row.configuration], ["Material", row.material],
    ...review.columns.map((name, i) => /** @type {[string, string]} */ ([name, row.values[i]])),
    ["Mass of one", mass(row.eachKg) + (row.assumed ? ", with an assumed density" : "")], ["Mass of all", mass(row.totalKg)],
    ["Size", box && `${plus(box[1], box[0], -1).map(figure).join(" × ")} mm`],
    ["Drawing", row.drawing && drawingButton(row.drawing)],
    ["Holes, in mm", row.holes && (row.holes.join("\n") || "None")],
  ];
  card.replaceChildren(...facts.flatMap(([name, value]) => (value ? element("div", {}, element("dt", {}, name), element("dd", {}, value)) : [])));
}
