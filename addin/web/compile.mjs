// Replaces each Python source under FOLDER by its bytecode. Only Pyodide's own Python is sure to match.
// Usage: node compile.mjs PYODIDE_FOLDER FOLDER
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/stage", folder);
pyodide.runPython(`
import py_compile, pathlib

for source in list(pathlib.Path("/stage").rglob("*.py")):
    py_compile.compile(
        source,
        cfile=f"{source}c",
        dfile=source.relative_to("/stage"),
        doraise=True,
        optimize=2,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    source.unlink()
`);
