// Runs every case on the visitor's GPU, and fills in the table as results come.

import load, { Tester } from "./lanework_web.js";

const TIMED_MILLISECONDS = 100;

const $ = (selector) => document.querySelector(selector);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const tally = { passed: 0, failed: 0 };

function show(element, className, textContent) {
  return Object.assign(element, { className, textContent });
}

function heading(row, text) {
  row.append(show(document.createElement("th"), "", text));
}

/** Shows in `cell` how `run` ends, and returns what it gave. */
async function attempt(cell, name, run) {
  show($("#verdict"), "", `Running ${name}…`);
  try {
    const result = await run();
    show(cell, "pass", "✓");
    tally.passed += 1;
    return result;
  } catch (error) {
    show(cell, "fail", "✗");
    $("#failures").append(`${name}: ${error.message}\n`);
    tally.failed += 1;
  }
}

function describe({ info, features }) {
  const name = info.description || `${info.vendor} ${info.architecture}`.trim() || "Unnamed GPU";
  const sizes = [...new Set([info.subgroupMinSize, info.subgroupMaxSize])].join(" to ");
  const lanes = features.has("subgroups") ? `subgroups of ${sizes}` : "no subgroups";
  return [name, ...(info.isFallbackAdapter ? ["software"] : []), lanes].join(" · ");
}

/** Enough to leave the caches behind, where the device can afford it. */
function timedItems({ info }) {
  if (info.isFallbackAdapter) return 1 << 16;
  return matchMedia("(pointer: coarse)").matches ? 1 << 22 : 1 << 24;
}

async function runCases(tester, items) {
  const rigs = tester.rigs();
  for (const title of [...rigs, "items a second"]) heading($("thead tr"), title);
  let best = 0;
  for (const [index, name] of tester.cases().entries()) {
    const row = $("tbody").insertRow();
    heading(row, name);
    const [cells, rateCell] = [rigs.map(() => row.insertCell()), row.insertCell()];
    for (const [rig, cell] of cells.entries()) {
      if (!tester.supports(rig)) show(cell, "absent", "–");
      else await attempt(cell, `${name} (${rigs[rig]})`, () => tester.check(index, rig));
    }
    const measure = () => tester.measure(index, items, TIMED_MILLISECONDS);
    const rate = await attempt(rateCell, `${name} (timed)`, measure);
    if (rate) {
      best = Math.max(best, rate);
      show(rateCell, "rate", compact.format(rate)).style.setProperty("--rate", rate);
      $("table").style.setProperty("--best", best);
    }
  }
}

async function runLayers(tester) {
  const layers = [
    ["readback", true, () => tester.checkReadback()],
    ["profiler", tester.hasTimestamps(), () => tester.checkProfiler()],
    ["no WebGPU errors", true, () => tester.checkErrors()],
  ];
  for (const [name, isSupported, run] of layers) {
    const row = $("tbody").insertRow();
    heading(row, name);
    const cell = row.insertCell();
    row.insertCell().colSpan = tester.rigs().length;
    if (isSupported) await attempt(cell, name, run);
    else show(cell, "absent", "–");
  }
}

async function main() {
  // wgpu passes on little of what the browser says about an adapter.
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("This browser offers no WebGPU here. It needs HTTPS or localhost.");
  $("#adapter").textContent = describe(adapter);
  await load();
  const [tester, items] = [await Tester.open(), timedItems(adapter)];
  $("table").hidden = false;
  $("#method").textContent =
    `Throughput is for ${items.toLocaleString("en")} 32-bit items on the default path, by the wall ` +
    "clock from submit to readback. A dash marks what this device does not offer.";

  await runCases(tester, items);
  await runLayers(tester);
  const { passed, failed } = tally;
  if (failed) show($("#verdict"), "fail", `${failed} of ${passed + failed} checks failed`);
  else show($("#verdict"), "pass", `All ${passed} checks passed`);
}

const abandon = (error) => show($("#verdict"), "fail", error.message);
addEventListener("error", abandon);
addEventListener("unhandledrejection", (event) => abandon(event.reason));
main();
