
/** @type {(mm: number) => string} */
const millimetres = (mm) => `${Math.abs(mm).toLocaleString("en", { maximumFractionDigits: 3 })} mm`;

/** @type {(mesh: Mesh, triangles: number[], axis: Vector) => number} */
function extentAlong(mesh, triangles, axis) {
  const [low, high] = rangeAlong(triangles.flatMap((t) => cornersOfTriangle(mesh, t)), axis);
  return high - low;
}

/** @param {Shape} shape @param {Mesh} mesh @param {number} index */
function describeFace(shape, mesh, index) {
  const face = shape.faces[index];
  if (!face) return "Only exact flat and round faces can be measured.";
  if (!face.diameter) return "Flat face. Pick another for a distance or an angle.";
  const length = extentAlong(mesh, trianglesOfFace(mesh, index), face.direction);
  return `${face.hole ? "Hole" : "Shaft"} of ⌀${millimetres(face.diameter)}, ${millimetres(length)} long.`;
}

/** Takes two faces in their places in the assembly. @param {Face} a @param {Face} b @returns {string} */
function describePair(a, b) {
  if (a.diameter && !b.diameter) return describePair(b, a);
  const apart = plus(b.point, a.point, -1);
  const between = Math.atan2(lengthOf(cross(a.direction, b.direction)), dot(a.direction, b.direction)) * 180 / Math.PI;
  const acute = Math.min(between, 180 - between);
  const [degrees, nearly] = [(/** @type {number} */ angle) => `${Number(angle.toFixed(2))}°`, 0.001];
  if (a.diameter) return acute < nearly ? `${millimetres(lengthOf(cross(apart, a.direction)))} between the axes.` : `${degrees(acute)} between the axes.`;
  const distance = millimetres(dot(apart, a.direction));
  if (b.diameter) return 90 - acute < nearly ? `${distance} from the face to the axis.` : `${degrees(90 - acute)} between the face and the axis.`;
  return acute < nearly ? `${distance} between the faces.` : `${degrees(180 - between)} between the faces.`;
}
