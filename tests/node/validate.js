// Reads a JSON list of paths from standard input, and prints the errors that Khronos's validator finds in each.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import validator from "gltf-validator";

const ERROR = 0;

async function errors(path) {
  const externalResourceFunction = async (uri) =>
    new Uint8Array(readFileSync(resolve(dirname(path), decodeURIComponent(uri))));
  try {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
      externalResourceFunction,
      maxIssues: 0,
    });
    return report.issues.messages.filter((issue) => issue.severity === ERROR);
  } catch (problem) {
    return [{ code: "UNREADABLE", message: String(problem) }];
  }
}

const results = [];
for (const path of JSON.parse(readFileSync(0, "utf8"))) results.push(await errors(path));
console.log(JSON.stringify(results));
