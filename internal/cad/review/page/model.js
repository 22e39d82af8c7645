
/** @param {Base64} gzip */
function inflate(gzip) {
  const packed = Uint8Array.from(atob(gzip), (c) => c.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {Review} review @returns {Promise<Mesh[]>} */
async function unpack(review) {
  const buffer = await inflate(review.geometry);
  let at = 0;
  const next = (/** @type {number} */ words) => buffer.slice(at, at += 4 * words);
  return review.shapes.map((s) => ({
    positions: new Float32Array(next(3 * s.vertices)), normals: new Int8Array(next(s.vertices)),
    triangles: new Uint32Array(next(3 * s.triangles)), edges: new Uint32Array(next(2 * s.edges)), faceOf: new Uint32Array(next(s.triangles)),
  }));
}

/** @type {(mesh: Mesh, triangle: number) => Vector[]} */
const cornersOfTriangle = ({ positions, triangles }, t) =>
  [0, 1, 2].map((corner) => 3 * triangles[3 * t + corner]).map((i) => [positions[i], positions[i + 1], positions[i + 2]]);

/** @type {(mesh: Mesh, face: number) => number[]} */
const trianglesOfFace = (mesh, face) => [...mesh.faceOf.keys()].filter((t) => mesh.faceOf[t] === face);

/**
 * Lists where a line passes through a part, with the depth along the line's direction.
 * @param {Mesh} mesh @param {Box} box @param {number[]} matrix @param {Vector} through @param {Vector} direction
 * @returns {{face: number, depth: number}[]}
 */
function crossings(mesh, box, matrix, through, direction) {
  const from = turnedBack(matrix, plus(through, [matrix[12], matrix[13], matrix[14]], -1));
  const along = turnedBack(matrix, direction);
  const size = plus(box[1], box[0], -1);
  if (lengthOf(cross(plus(plus(box[0], size, 0.5), from, -1), along)) > lengthOf(size) / 2) return [];
  return [...mesh.faceOf.keys()].flatMap((t) => {
    const [a, b, c] = cornersOfTriangle(mesh, t).map((corner) => plus(corner, from, -1));
    const shares = [cross(b, c), cross(c, a), cross(a, b)].map((area) => dot(area, along));
    const sum = shares[0] + shares[1] + shares[2];
    if (sum === 0 || shares.some((share) => share * sum < 0)) return [];
    return [{ face: mesh.faceOf[t], depth: dot(a, cross(b, c)) / sum }];
  });
}
