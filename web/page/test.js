// Runs the suite that the query names, and posts each result to `cargo xtask test --web`.

const suites = {
  async variants(report) {
    const { compileVariants } = await import("./variants.js");
    await compileVariants(report);
  },

  async library(report) {
    const { default: load, Tester } = await import("./lanework_web.js");
    await load();
    const tester = await Tester.open();
    const check = (name, outcome) =>
      outcome.then(() => report.check(name), (error) => report.check(name, String(error)));

    // The page for visitors leaves out what their device lacks. Here that is a failure.
    for (const [rig, rigName] of tester.rigs().entries()) {
      for (const [index, name] of tester.cases().entries()) {
        await check(`${name} [${rigName}]`, tester.check(index, rig));
      }
    }
    await check("readback", tester.checkReadback());
    await check("profiler", tester.checkProfiler());
    await check("throughput", tester.measure(0, 1 << 16, 50));
    await check("no uncaptured error", tester.checkErrors());

    // As in Chrome 134 to 143.
    Object.defineProperty(navigator.gpu, "wgslLanguageFeatures", { value: new Set() });
    const older = await Tester.open();
    const fallsBack = tester.isTuned() && !older.isTuned() && !older.supports(1);
    report.check("subgroups without subgroup_id", fallsBack ? undefined : "the wrong path is taken");
  },
};

// Each post waits for the one before, so that lines keep their order.
let posted = Promise.resolve();
function post(message) {
  posted = posted.then(() => fetch("/", { method: "POST", body: JSON.stringify(message) }));
}

const report = {
  note: (note) => post({ note }),
  check: (name, error) => post({ check: { name, error } }),
};

function abandon(error) {
  report.check("the page", String(error));
  post("done");
}

addEventListener("error", (event) => abandon(event.message));
addEventListener("unhandledrejection", (event) => abandon(event.reason));
suites[location.search.slice(1)](report).then(() => post("done"), abandon);
