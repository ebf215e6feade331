// Runs Python under Pyodide, from the bundles that the page carries. The first message holds them, and each
// later one is a request.

/** @param {string} base64 */
function decode(base64) {
  // @ts-expect-error: newer than TypeScript's library, and than some browsers
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** The files of a bundle, as `build` packs them. @param {string} base64 */
async function unpack(base64) {
  const stream = new Response(decode(base64)).body?.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let start = bytes.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const files = new Map();
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    files.set(name, bytes.subarray(start, start + size));
    start += size;
  }
  return files;
}

/** @param {{runtime: string, packages: string}} bundles */
async function start(bundles) {
  const runtime = await unpack(bundles.runtime);
  /** From a data: address, since WebKit takes a blob for another site's. @param {string} name */
  const load = (name) =>
    import(`data:text/javascript,${encodeURIComponent(new TextDecoder().decode(runtime.get(name)))}`);
  // Pyodide fetches its parts, which the page's policy forbids. So they are answered from memory.
  self.fetch = async (url) =>
    new Response(runtime.get(String(url).split("/").pop() ?? ""), {
      headers: { "Content-Type": "application/wasm" },
    });
  const [loader, engine] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  const [pyodide, packages] = await Promise.all([
    loader.loadPyodide({
      indexURL: "https://carried.invalid/",
      createPyodideModule: engine.default,
    }),
    unpack(bundles.packages),
  ]);
  for (const [name, content] of packages) {
    const path = `/packages/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, content, { canOwn: true });
  }
  return pyodide.runPython(`
import gc, sys
sys.path.insert(0, "/packages")
from pyodide.ffi import to_js
gc.disable()  # nothing that the imports make is garbage
from alphasheet.app.respond import respond
gc.freeze()
gc.enable()
lambda message, progress: to_js(respond(message.to_bytes(), progress))
`);
}

/** @type {ReturnType<typeof start> | undefined} */
let started;

self.onmessage = async ({ data }) => {
  try {
    if (!started) {
      started = start(data);
      await started;
      return;
    }
    const respond = await started;
    const reply = respond(data, (/** @type {string} */ progress) => self.postMessage({ progress }));
    self.postMessage({ reply }, { transfer: [reply.buffer] });
  } catch (error) {
    self.postMessage({ failure: String(error) });
  }
};
