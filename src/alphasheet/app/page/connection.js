// The way to Python under `alphasheet open`: requests to the server that sent the page.

const PROGRESS_EVERY_MS = 400;

/** @param {string} path @param {RequestInit} [options] */
async function fetchBytes(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("alphasheet is no longer running. Start it again with: alphasheet open");
  });
  if (!response.ok) throw new Error(await response.text());
  return new Uint8Array(await response.arrayBuffer());
}

/** @param {string} path */
async function fetchText(path) {
  return new TextDecoder().decode(await fetchBytes(path));
}

/** @returns {import("./types.js").Connection} */
export function connect() {
  return {
    async givenFiles() {
      /** @type {string[]} */
      const names = JSON.parse(await fetchText("files"));
      return Promise.all(names.map(async (name, i) => new File([await fetchBytes(`files/${i}`)], name)));
    },
    async send(message, onProgress) {
      const timer = setInterval(() => fetchText("progress").then(onProgress, () => {}), PROGRESS_EVERY_MS);
      try {
        return await fetchBytes("ask", { method: "POST", body: message });
      } finally {
        clearInterval(timer);
      }
    },
    async stop() {
      await fetchBytes("stop", { method: "POST" });
    },
  };
}
