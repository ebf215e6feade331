// Prints, as JSON, what Microsoft's Open XML SDK finds wrong with each file.
// Usage: node open_xml.mjs FOLDER_WITH_NODE_MODULES FILE...
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, ...files] = process.argv.slice(2);
const library = join(folder, "node_modules/@ooxml-tools/validate/dist/npm/index.js");
const { default: validate } = await import(pathToFileURL(library));
const faults = [];
for (const file of files) faults.push(await validate(readFileSync(file), "xlsx"));
console.log(JSON.stringify(faults));
process.exit();
