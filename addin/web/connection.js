// The single file's way to Python: a worker, started from what the page carries. It stands in for the page's
// own connection.js.

/** @returns {import("../../src/alphasheet/app/page/types.js").Connection} */
export function connect() {
  /** @param {string} id */
  const carried = (id) => document.getElementById(id)?.textContent ?? "";
  /** @type {Worker} */
  let worker;
  /** @type {string | undefined} */
  let failure;
  let hasAnswered = false;

  function start() {
    // From a data: address, since Chromium refuses a module from a blob in a page that was opened from disk.
    worker = new Worker(carried("worker"), { type: "module" });
    [failure, hasAnswered] = [undefined, false];
    worker.onerror = () => {
      failure = "This browser cannot run alphasheet. Try an up-to-date Chrome, Edge or Firefox.";
    };
    worker.postMessage({ runtime: carried("runtime"), packages: carried("packages") });
  }

  async function stop() {
    worker.terminate();
    start();
  }

  start();
  return {
    givenFiles: async () => [],
    stop,
    async send(message, onProgress) {
      const bytes = new Uint8Array(await message.arrayBuffer());
      return new Promise((resolve, reject) => {
        if (failure) return reject(new Error(failure));
        if (!hasAnswered) onProgress("getting ready");
        worker.addEventListener("error", () => reject(new Error(failure)));
        worker.onmessage = ({ data }) => {
          hasAnswered = true;
          if (data.reply) resolve(data.reply);
          else if (data.failure) {
            stop();
            reject(new Error(`Python could not go on, perhaps for lack of memory. ${data.failure}`));
          } else onProgress(data.progress);
        };
        worker.postMessage(bytes, [bytes.buffer]);
      });
    },
  };
}
