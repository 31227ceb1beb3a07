const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, test } = require("node:test");
const { findProgram, getStartupError } = require("./program");

const root = fs.mkdtempSync(path.join(os.tmpdir(), "svw-"));
after(() => fs.rmSync(root, { recursive: true }));

function installProgram(directory, script = "") {
  const file = path.join(root, directory, "svw");
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${script}`, { mode: 0o755 });
  return file;
}

const [local, global, selected] = ["project/.venv/bin", "usr/bin", "conda/bin"].map((directory) => installProgram(directory));
const directories = [path.join(root, "empty"), path.join(root, "project")];
const findWithDefaults = (options) => findProgram({ directories, isTrusted: true, searchPath: path.dirname(global), ...options });

test("the selected interpreter comes first, then a directory's environment, then PATH", () => {
  assert.equal(findWithDefaults({ python: path.join(root, "conda/bin/python") }), selected);
  assert.equal(findWithDefaults({}), local);
  assert.equal(findWithDefaults({ directories: [] }), global);
  assert.equal(findWithDefaults({ directories: [], searchPath: "" }), undefined);
});

test("a configured path is the only candidate", () => {
  assert.equal(findWithDefaults({ configured: selected }), selected);
  assert.equal(findWithDefaults({ configured: "svw" }), global);
  assert.equal(findWithDefaults({ configured: "${workspaceFolder}/.venv/bin/svw" }), local);
  assert.equal(findWithDefaults({ configured: "missing/svw" }), undefined);
});

test("a configured path may omit the executable suffix", () => {
  const executable = `${installProgram("windows")}.exe`;
  fs.renameSync(executable.replace(/\.exe$/, ""), executable);
  assert.equal(findWithDefaults({ configured: path.join(root, "windows/svw"), suffix: ".exe" }), executable);
  assert.equal(findWithDefaults({ configured: executable, suffix: ".exe" }), executable);
});

test("nothing inside an untrusted workspace runs", () => {
  assert.equal(findWithDefaults({ isTrusted: false }), global);
  assert.equal(findWithDefaults({ isTrusted: false, searchPath: path.dirname(local) }), undefined);
  assert.equal(findWithDefaults({ isTrusted: false, configured: ".venv/bin/svw" }), undefined);
});

test("getStartupError returns the last line of standard error", async () => {
  assert.equal(await getStartupError(global, {}), undefined);
  assert.equal(await getStartupError(installProgram("bare", "echo needs the extra >&2; exit 2"), {}), "needs the extra");
});
