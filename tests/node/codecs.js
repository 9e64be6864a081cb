// Reads a JSON list of [name, arguments...] from standard input, and prints the bytes that each gives, or null.
import { readFileSync, writeFileSync } from "node:fs";
import draco3d from "draco3dgltf";
import { pack } from "gltfpack";
import { MeshoptEncoder } from "meshoptimizer";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";

await Promise.all([MeshoptEncoder.ready, MeshoptDecoder.ready]);
const [encoding, decoding] = await Promise.all([draco3d.createEncoderModule(), draco3d.createDecoderModule()]);

// By glTF's component type: the array, and Draco's two names for it.
const TYPES = {
  5120: [Int8Array, "Int8", "DT_INT8"],
  5121: [Uint8Array, "UInt8", "DT_UINT8"],
  5122: [Int16Array, "Int16", "DT_INT16"],
  5123: [Uint16Array, "UInt16", "DT_UINT16"],
  5125: [Uint32Array, "UInt32", "DT_UINT32"],
  5126: [Float32Array, "Float", "DT_FLOAT32"],
};

function fromHeap(size, fill) {
  const at = decoding._malloc(size);
  fill(size, at);
  return decoding.HEAPU8.slice(at, at + size);
}

const jobs = {
  filter: (name, floats, ...rest) => MeshoptEncoder[`encodeFilter${name}`](new Float32Array(floats.buffer), ...rest),
  attributes: (...all) => MeshoptEncoder.encodeVertexBufferLevel(...all),
  triangles: (...all) => MeshoptEncoder.encodeIndexBuffer(...all),
  indices: (...all) => MeshoptEncoder.encodeIndexSequence(...all),

  unmeshopt(stream, { count, byteStride, mode, filter }) {
    const out = new Uint8Array(count * byteStride);
    try {
      MeshoptDecoder.decodeGltfBuffer(out, count, byteStride, stream, mode, filter ?? "NONE");
    } catch {
      return null;
    }
    return out;
  },

  // Attributes are numbered in their order, and the first is the position. Floats are rounded to `bits`, unless 0.
  draco(faces, attributes, bits) {
    const [encoder, builder, mesh] = [new encoding.Encoder(), new encoding.MeshBuilder(), new encoding.Mesh()];
    builder.AddFacesToMesh(mesh, faces.length, new Uint32Array(faces.flat()));
    attributes.forEach(({ values, componentType, normalized }, i) => {
      const [Typed, name] = TYPES[componentType];
      const kind = i ? encoding.GENERIC : encoding.POSITION;
      const id = builder[`Add${name}Attribute`](mesh, kind, values.length, values[0].length, new Typed(values.flat()));
      builder.SetNormalizedFlagForAttribute?.(mesh, id, normalized);
      if (bits) encoder.SetAttributeQuantization(kind, bits);
    });
    encoder.SetEncodingMethod(encoding.MESH_SEQUENTIAL_ENCODING); // which keeps the order
    const out = new encoding.DracoInt8Array();
    return Uint8Array.from({ length: encoder.EncodeMeshToDracoBuffer(mesh, out) }, (_, i) => out.GetValue(i));
  },

  // One attribute in a component type, or with no `id` the indices as uint32.
  undraco(stream, id, componentType) {
    const [decoder, mesh] = [new decoding.Decoder(), new decoding.Mesh()];
    decoder.DecodeArrayToMesh(new Int8Array(stream.buffer), stream.length, mesh);
    if (id === null) return fromHeap(12 * mesh.num_faces(), (...to) => decoder.GetTrianglesUInt32Array(mesh, ...to));
    const [attribute, [Typed, , type]] = [decoder.GetAttributeByUniqueId(mesh, id), TYPES[componentType]];
    const size = mesh.num_points() * attribute.num_components() * Typed.BYTES_PER_ELEMENT;
    return fromHeap(size, (...to) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, decoding[type], ...to));
  },

  async gltfpack(from, to, options) {
    await pack(["-i", from, "-o", to, ...options], { read: readFileSync, write: writeFileSync });
    return null;
  },
};

const answers = [];
for (const [name, ...given] of JSON.parse(readFileSync(0, "utf8"))) {
  const values = given.map((one) => (one?.bytes === undefined ? one : Uint8Array.from(Buffer.from(one.bytes, "hex"))));
  const answer = await jobs[name](...values);
  answers.push(answer && Buffer.from(answer).toString("hex"));
}
console.log(JSON.stringify(answers));
