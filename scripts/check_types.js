// Type-checks, from their JSDoc, the JavaScript files that Biome lints: biome.json holds the one list of exceptions.
// tsc reports on every file that a checked one imports, so its findings in the excepted files are left out here,
// but for an action or a field that the server does not have.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** @type {string[]} */
const patterns = JSON.parse(readFileSync("biome.json", "utf8")).files.includes;
const excepted = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));

const records = readFileSync("arena/ui/static/lib/records.d.ts", "utf8");

const UNKNOWN_ACTION = /Argument of type '"\w+"' is not assignable to parameter of type 'keyof Actions'/;
const MISSING_FIELD = /^(.+?)\(.*Property '\w+' does not exist on type '(\w+)'/;

/** @param {string} finding */
const isExcepted = (finding) =>
  excepted.some((path) => finding.startsWith(`${path}(`) || finding.startsWith(`${path}/`));

/** @param {string} finding */
function contradictsServer(finding) {
  const [, file, type] = finding.match(MISSING_FIELD) ?? [];
  if (!type) return UNKNOWN_ACTION.test(finding);
  // tsc names a type without its module, and a page's own class may have a record's name.
  return records.includes(`interface ${type} {`) && !readFileSync(file, "utf8").includes(`class ${type} `);
}

const tsc = spawnSync("node_modules/.bin/tsc", ["--pretty", "false"], { encoding: "utf8", maxBuffer: 2 ** 28 });
if (tsc.error) throw tsc.error;
const findings = tsc.stdout.split(/\n(?=\S)/).filter((finding) => finding.trim()); // further lines are indented
const ours = findings.filter((finding) => !isExcepted(finding) || contradictsServer(finding));
const crashed = tsc.status !== 0 && (findings.length === 0 || tsc.signal !== null || tsc.stderr !== "");
if (ours.length > 0 || crashed) {
  console.error([...ours, tsc.stderr].join("\n"));
  process.exit(1);
}
console.log("No type errors in the checked JavaScript files.");
