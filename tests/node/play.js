// Reads a JSON list of {path, clip, times} from standard input, and prints where three.js puts each node at each time;
// or each vertex, if a job asks for `vertices`.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { AnimationMixer, LoopOnce, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.self = globalThis;

// Node cannot decode images and has no loader for local files, so textures are blank and buffers come from the disk.
function offline(path) {
  return (parser) => {
    const fromChunk = parser.loadBuffer.bind(parser);
    parser.loadTextureImage = async () => new Texture();
    parser.loadBuffer = async (index) => {
      const { uri } = parser.json.buffers[index];
      if (uri === undefined) return fromChunk(index);
      const bytes = uri.startsWith("data:")
        ? Buffer.from(uri.split(",")[1], "base64")
        : readFileSync(resolve(dirname(path), decodeURIComponent(uri)));
      return new Uint8Array(bytes).buffer;
    };
    return { name: "offline" };
  };
}

function verticesOf(scene) {
  const found = [];
  scene.updateMatrixWorld(true);
  scene.traverse((mesh) => {
    for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; i++) {
      found.push(mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())).toArray());
    }
  });
  return found;
}

async function play({ path, clip, times, vertices }) {
  const gltf = await new GLTFLoader().register(offline(path)).parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
  const nodes = await gltf.parser.getDependencies("node");
  const animation = typeof clip === "string" ? gltf.animations.find((a) => a.name === clip) : gltf.animations.at(clip);
  if (!animation) throw new Error(`${path} has no clip ${clip}`);
  const mixer = new AnimationMixer(gltf.scene);
  const action = mixer.clipAction(animation).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  const positions = times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    if (vertices) return verticesOf(gltf.scene);
    return nodes.map((node) => node.getWorldPosition(new Vector3()).toArray());
  });
  return { positions, bones: nodes.map((node) => node.isBone === true) };
}

const results = [];
for (const job of JSON.parse(readFileSync(0, "utf8"))) results.push(await play(job));
console.log(JSON.stringify(results));
