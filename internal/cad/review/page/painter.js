
const vertexShader = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 camera, model;
uniform mat3 eye;
out vec3 seen;
out vec4 world;
void main() {
  seen = (mat3(model) * normal) * eye;
  world = model * vec4(position, 1);
  gl_Position = camera * world;
}`;

const fragmentShader = `#version 300 es
precision highp float;
in vec3 seen;
in vec4 world;
uniform vec4 color, cut;
uniform bool lit;
out vec4 pixel;
void main() {
  if (dot(world, cut) > 0.0) discard;
  vec3 shade = color.rgb;
  if (lit) {
    vec3 n = normalize(seen.z < 0.0 ? -seen : seen);
    float key = max(0.0, dot(n, vec3(-0.35, 0.62, 0.70)));
    shade = shade * (0.50 + 0.40 * key + 0.16 * n.z) + 0.11 * pow(key, 16.0);
  }
  pixel = vec4(shade * color.a, color.a);
}`;

/** @typedef {{array: WebGLVertexArrayObject, triangles: number, edges: number}} Uploaded */
/** @typedef {{shape: number, matrix: number[]}} Placed */

/** Painter holds all that is WebGL. Its colours are red, green, blue and opacity. */
class Painter {
  /** @param {WebGL2RenderingContext} gl @param {Mesh[]} meshes */
  constructor(gl, meshes) {
    this.gl = gl;
    const program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    this.uniforms = Object.fromEntries(
      ["camera", "model", "eye", "color", "cut", "lit"].map((name) => [name, gl.getUniformLocation(program, name)]));
    this.shapes = meshes.map((mesh) => this.upload(mesh));
    const none = new Uint32Array();
    this.square = this.upload({
      positions: new Float32Array([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]), normals: new Int8Array(16),
      triangles: new Uint32Array([0, 1, 2, 0, 2, 3]), edges: none, faceOf: none,
    });
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(0.5, 2); // with more, hidden edges show through steep faces
  }

  /** @param {Mesh} mesh @returns {Uploaded} */
  upload({ positions, normals, triangles, edges }) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    [positions, normals].forEach((numbers, attribute) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 3, attribute ? gl.BYTE : gl.FLOAT, true, attribute ? 4 : 0, 0);
    });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles.byteLength + edges.byteLength, gl.STATIC_DRAW);
    gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, 0, triangles);
    gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, triangles.byteLength, edges);
    return { array, triangles: triangles.length, edges: edges.length };
  }

  /** @param {Camera} camera @param {[number, number]} depths */
  begin(camera, depths) {
    const { gl } = this;
    const { width, height } = gl.canvas;
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.uniforms.camera, false, camera.matrix(width / height, depths));
    gl.uniformMatrix3fv(this.uniforms.eye, false, camera.axes().flat());
  }

  /** Leaves out what lies beyond a plane, or with no arguments nothing. @param {Vector} normal @param {number} at */
  cut(normal = [0, 0, 0], at = 0) { this.gl.uniform4fv(this.uniforms.cut, [...normal, -at]); }

  /** @param {Uploaded} shape @param {number[]} matrix @param {number[]} color @param {boolean} onTop */
  use(shape, matrix, color, onTop) {
    const { gl, uniforms } = this;
    if (onTop) gl.disable(gl.DEPTH_TEST); else gl.enable(gl.DEPTH_TEST);
    gl.depthMask(color[3] === 1);
    gl.bindVertexArray(shape.array);
    gl.uniformMatrix4fv(uniforms.model, false, matrix);
    gl.uniform4fv(uniforms.color, color);
    gl.uniform1i(uniforms.lit, Number(shape !== this.square));
  }

  /** @param {Placed} part @param {{face: number[], edge: number[]}} look */
  draw({ shape, matrix }, { face, edge }) {
    const { gl, uniforms } = this;
    this.use(this.shapes[shape], matrix, face, false);
    gl.drawElements(gl.TRIANGLES, this.shapes[shape].triangles, gl.UNSIGNED_INT, 0);
    gl.uniform4fv(uniforms.color, edge);
    gl.uniform1i(uniforms.lit, 0);
    gl.disable(gl.POLYGON_OFFSET_FILL); // some drivers offset lines too, by any amount
    gl.drawElements(gl.LINES, this.shapes[shape].edges, gl.UNSIGNED_INT, 4 * this.shapes[shape].triangles);
    gl.enable(gl.POLYGON_OFFSET_FILL);
  }

  /** @param {Placed} part @param {number[]} triangles @param {number[]} color */
  mark({ shape, matrix }, triangles, color) {
    this.use(this.shapes[shape], matrix, color, false);
    for (const t of triangles) this.gl.drawElements(this.gl.TRIANGLES, 3, this.gl.UNSIGNED_INT, 12 * t);
  }

  /**
   * Paints where a plane lies inside all of some solids. A line from such a point leaves each of them an odd number of times.
   * @param {Placed[]} solids @param {Vector} normal @param {number} at
   * @param {Vector[]} around Points that enclose the result. @param {number[]} color @param {boolean} onTop
   */
  slice(solids, normal, at, around, color, onTop) {
    const { gl } = this;
    gl.enable(gl.STENCIL_TEST);
    gl.stencilMask(255);
    gl.clear(gl.STENCIL_BUFFER_BIT);
    gl.stencilFunc(gl.ALWAYS, 0, 255);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INVERT);
    this.cut(normal, at);
    solids.forEach(({ shape, matrix }, i) => {
      gl.stencilMask(1 << i);
      this.use(this.shapes[shape], matrix, [0, 0, 0, 0], true);
      gl.drawElements(gl.TRIANGLES, this.shapes[shape].triangles, gl.UNSIGNED_INT, 0);
    });
    this.cut();
    gl.stencilFunc(gl.EQUAL, (1 << solids.length) - 1, 255);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
    const across = cross(normal, unitAxes[Math.abs(normal[0]) < 0.7 ? 0 : 1]);
    const sides = [across, cross(normal, across)].map((side) => plus([0, 0, 0], side, 1 / lengthOf(side)));
    const ranges = sides.map((side) => rangeAlong(around, side));
    const corner = plus(plus(plus([0, 0, 0], normal, at), sides[0], ranges[0][0]), sides[1], ranges[1][0]);
    const [u, v] = sides.map((side, i) => plus([0, 0, 0], side, ranges[i][1] - ranges[i][0]));
    this.use(this.square, [...u, 0, ...v, 0, ...normal, 0, ...corner, 1], color, onTop);
    gl.drawElements(gl.TRIANGLES, this.square.triangles, gl.UNSIGNED_INT, 0);
    gl.disable(gl.STENCIL_TEST);
  }
}
