// The page's data, as data.go writes it. Lengths are millimetres.

type Vector = [number, number, number];
type Box = [Vector, Vector];
type Base64 = string;

interface Omission { fileName: string; configuration: string; instances: number; reason: string }
/** A plane, or with a diameter a cylinder. */
interface Face { point: Vector; direction: Vector; diameter?: number; hole?: boolean }
interface Shape { vertices: number; triangles: number; edges: number; faces: (Face | null)[]; solid: boolean; color: Vector; cutColor: Vector; box: Box }
interface Part { name: string; shape: number; matrix: number[]; explode: Vector; hidden?: boolean; earlier?: boolean }

/** Something that can be shown in the 3D view. Parts are indexes into Review.parts. A box holds the overlap of two. */
interface Showable { parts: number[]; box?: Box }

interface Row extends Showable {
  item: string; partNumber: string; fileName: string; configuration: string; description: string; material: string;
  quantity: number | null; eachKg: number | null; totalKg: number | null; assumed: boolean; thumbnail: Base64 | null; values: string[];
  holes: string[] | null; drawing: Drawing | null;
}
interface Drawing { fileName: string; sheets: Base64[]; doubts: string[] }
interface MassLine extends Showable { name: string; instances: number; kg: number; given: boolean; assumed: boolean }
interface Clash { names: [string, string]; volumeMm3: number; thread: boolean; places: Required<Showable>[] }
interface Finding extends Showable { severity: "error" | "warning"; files: string[]; text: string }
interface Change extends Showable { kind: string; partNumber: string; detail?: string; before: string | null; after: string | null }

interface Review {
  title: string; subtitle: string; instanceCount: number; massKg: number; masses: MassLine[]; massLeftOut: Omission[];
  columns: string[]; rows: Row[]; geometry: Base64; shapes: Shape[]; parts: Part[]; still: Base64 | null;
  notDrawn: Omission[]; missingFiles: number; clashes: Clash[]; unchecked: Omission[]; findings: Finding[];
  earlier: string; changes: Change[]; notCompared: string[];
}

/** A shape's arrays, unpacked. */
interface Mesh { positions: Float32Array; normals: Int8Array; triangles: Uint32Array; edges: Uint32Array; faceOf: Uint32Array }
/** Where a ray meets a part. */
interface Hit { part: number; face: number; depth: number }
/** What lies beyond the plane at that coordinate, on that side, is cut away. */
interface Section { axis: number; at: number; side: number }
