
const darkEdge = [0.13, 0.16, 0.2, 0.9];
const looks = {
  chosen: { face: [0.97, 0.45, 0.13, 1], edge: darkEdge },
  ghost: { face: [0.62, 0.67, 0.73, 0.045], edge: [0.45, 0.5, 0.57, 0.18] },
  earlier: { face: [0.2, 0.45, 0.95, 0.3], edge: [0.15, 0.35, 0.85, 0.9] },
  clashing: [{ face: [0.2, 0.5, 0.95, 0.22], edge: [0.15, 0.35, 0.85, 0.8] }, { face: [0.2, 0.7, 0.35, 0.22], edge: [0.1, 0.5, 0.25, 0.8] }],
};

/** Viewer is the 3D view: what is chosen, hidden, cut and exploded. */
class Viewer {
  camera = new Camera();
  /** @type {Showable} */
  shown = { parts: [] };
  /** @type {Set<number>} */
  hidden = new Set();
  /** @type {Section | null} */
  section = null;
  /** @type {Hit[]} The faces that are being measured. */
  marked = [];
  isolated = false;
  exploded = 0;
  /** @type {(finished: boolean) => void} */
  onPaint = () => {};
  pacer = new Pacer((finished) => this.onPaint(finished));

  /** @param {HTMLCanvasElement} canvas @param {WebGL2RenderingContext} gl @param {Review} review @param {Mesh[]} meshes */
  constructor(canvas, gl, review, meshes) {
    this.canvas = canvas;
    this.review = review;
    this.meshes = meshes;
    this.painter = new Painter(gl, meshes);
    const sizes = review.parts.map(({ shape }) => lengthOf(plus(review.shapes[shape].box[1], review.shapes[shape].box[0], -1)));
    this.largestFirst = [...review.parts.keys()].sort((i, j) => sizes[j] - sizes[i]);
    const all = this.cornersOf(this.largestFirst);
    /** How far exploding can move a part. */
    this.spread = review.parts.reduce((most, part) => Math.max(most, lengthOf(part.explode)), 0);
    this.ranges = unitAxes.map((axis) => rangeAlong(all, axis));
    this.size = Math.hypot(...this.ranges.map(([low, high]) => high - low));
    this.reset();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // so that it is restored
    canvas.addEventListener("webglcontextrestored", () => { this.painter = new Painter(gl, meshes); this.redraw(); });
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  reset() {
    Object.assign(this, { camera: new Camera(), section: null, marked: [], isolated: false, exploded: 0, shown: { parts: [] } });
    this.hidden = new Set([...this.review.parts.keys()].filter((i) => this.review.parts[i].hidden));
    this.fit();
  }

  /** @param {number} i @returns {Placed} */
  placed(i) {
    const { shape, matrix, explode } = this.review.parts[i];
    return { shape, matrix: [...matrix.slice(0, 12), ...plus([matrix[12], matrix[13], matrix[14]], explode, this.exploded), 1] };
  }

  /** @param {number[]} parts */
  cornersOf(parts) {
    return parts.map((i) => this.placed(i))
      .flatMap(({ shape, matrix }) => cornersOf(this.review.shapes[shape].box).map((corner) => place(matrix, corner)));
  }

  /** @returns {number[]} The parts that are drawn, the chosen ones first. */
  visible() {
    const chosen = new Set(this.shown.parts);
    const isOther = (/** @type {number} */ i) => !chosen.has(i) && !this.hidden.has(i) && !this.review.parts[i].earlier;
    return [...chosen, ...this.isolated && chosen.size ? [] : this.largestFirst.filter(isOther)];
  }

  /** Fits what is chosen, or else all that is drawn. */
  fit() {
    this.camera.fit(this.cornersOf(this.shown.parts.length ? this.shown.parts : this.visible()));
    this.redraw();
  }

  /** @param {Showable} showable */
  show(showable) {
    const wasCloseUp = this.isolated || this.shown.box;
    this.shown = showable;
    this.isolated &&= showable.parts.length > 0;
    if (showable.box) {
      this.exploded = 0;
      this.camera.fit(cornersOf(showable.box));
      this.camera.reach = Math.max(2.5 * this.camera.reach, this.size / 50);
    } else if (wasCloseUp) this.fit();
    this.redraw();
  }

  redraw() {
    this.canvas.ariaBusy = "true";
    this.pacer.start(this.paint());
  }

  /** @returns {[Vector, number] | []} The section as a normal and a coordinate along it. */
  plane() { return this.section ? [plus([0, 0, 0], unitAxes[this.section.axis], this.section.side), this.section.at * this.section.side] : []; }

  /** @param {number} i @param {Set<number>} chosen */
  lookOf(i, chosen) {
    const part = this.review.parts[i];
    if (!chosen.size) return { face: [...this.review.shapes[part.shape].color, 1], edge: darkEdge };
    if (!chosen.has(i)) return looks.ghost;
    return this.shown.box ? looks.clashing[this.shown.parts.indexOf(i)] : part.earlier ? looks.earlier : looks.chosen;
  }

  /** Yields the work of each step, in triangles. */
  *paint() {
    const { canvas, painter } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [visible, chosen, toward] = [this.visible(), new Set(this.shown.parts), this.camera.axes()[2]];
    const [x, y, z] = this.ranges;
    const [far, near] = rangeAlong(cornersOf([[x[0], y[0], z[0]], [x[1], y[1], z[1]]]), toward);
    const margin = this.size / 20 + this.spread * this.exploded;
    painter.begin(this.camera, [far - margin, near + margin]);
    const workOf = (/** @type {number} */ i) => 100 + this.review.shapes[this.review.parts[i].shape].triangles;
    const [normal, at] = this.plane();
    painter.cut(normal, at);
    for (const i of visible) {
      painter.draw(this.placed(i), this.lookOf(i, chosen));
      yield workOf(i);
    }
    for (const { part, face } of this.marked) {
      painter.mark(this.placed(part), trianglesOfFace(this.meshes[this.review.parts[part].shape], face), looks.chosen.face);
    }
    if (normal && at !== undefined) {
      for (const i of visible) {
        const color = chosen.size ? this.lookOf(i, chosen).face : [...this.review.shapes[this.review.parts[i].shape].cutColor, 1];
        if (this.cap(i, normal, at, color)) yield 10 * workOf(i);
      }
    }
    if (this.shown.box) this.paintOverlap(cornersOf(this.shown.box), toward);
    canvas.ariaBusy = "false";
  }

  /** @param {number} i @param {Vector} normal @param {number} at @param {number[]} color @returns {boolean} The part is cut. */
  cap(i, normal, at, color) {
    const corners = this.cornersOf([i]);
    const [low, high] = rangeAlong(corners, normal);
    if (low >= at || high <= at || color[3] < 1 || !this.review.shapes[this.review.parts[i].shape].solid) return false;
    this.painter.slice([this.placed(i)], normal, at, corners, [...color.slice(0, 3).map((c) => 0.6 * c), 1], false);
    return true;
  }

  /** Draws what both parts share, as a stack of slices. @param {Vector[]} corners @param {Vector} toward */
  paintOverlap(corners, toward) {
    const slices = 48;
    const [far, near] = rangeAlong(corners, toward);
    for (let n = 0.5; n < slices; n++) {
      const color = [0.6 + 0.4 * n / slices, 0.05, 0.08, 1];
      this.painter.slice(this.shown.parts.map((i) => this.placed(i)), toward, far + (near - far) * n / slices, corners, color, true);
    }
  }

  /** @param {number} x @param {number} y @returns {Vector} A point under that pixel. */
  pointAt(x, y) {
    const { canvas: { clientWidth, clientHeight }, camera } = this;
    const [[across, up], [width, height]] = [camera.axes(), camera.half(clientWidth / clientHeight)];
    return plus(plus(camera.target, across, width * (2 * x / clientWidth - 1)), up, height * (1 - 2 * y / clientHeight));
  }

  /** A chosen part comes before the ghosts in front of it. @param {number} x @param {number} y @returns {Hit | undefined} */
  pick(x, y) {
    const [through, toward, [normal, at], chosen] = [this.pointAt(x, y), this.camera.axes()[2], this.plane(), new Set(this.shown.parts)];
    return this.visible().flatMap((part) => {
      const { shape, matrix } = this.placed(part);
      return crossings(this.meshes[shape], this.review.shapes[shape].box, matrix, through, toward).map((hit) => ({ part, ...hit }));
    }).filter(({ depth }) => !normal || dot(plus(through, toward, depth), normal) <= (at ?? 0))
      .sort((a, b) => Number(chosen.has(b.part)) - Number(chosen.has(a.part)) || b.depth - a.depth)[0];
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) { this.camera.target = plus(this.camera.target, plus(this.pointAt(0, 0), this.pointAt(right, down), -1)); }

  /** Keeps what is under a pixel there. @param {number} factor @param {number} x @param {number} y */
  zoom(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const held = this.pointAt(x, y);
    this.camera.reach = clamp(this.camera.reach * factor, this.size / 5000, this.size * 5);
    this.camera.target = plus(this.camera.target, plus(held, this.pointAt(x, y), -1));
  }
}
