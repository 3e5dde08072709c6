// Compiles every shader variant with the browser's compiler, which enforces uniformity rules that
// naga does not.

export async function compileVariants(report) {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  const hasF16 = adapter.features.has("shader-f16");
  const requiredFeatures = hasF16 ? ["subgroups", "shader-f16"] : ["subgroups"];
  const device = await adapter.requestDevice({ requiredFeatures });

  let variants = await (await fetch("variants.json")).json();
  const count = variants.length;
  variants = variants.filter(({ code }) => !/\b[fiu]64\b/.test(code.replaceAll(/\/\/.*/g, "")));
  report.note(`${count - variants.length} variants left out: browsers have no 64-bit types`);
  if (!hasF16) {
    // The rules of uniformity do not depend on the type.
    const halves = variants.filter(({ code }) => code.includes("enable f16;"));
    for (const half of halves) half.code = `${half.code.replace("enable f16;", "")}\nalias f16 = f32;`;
    report.note(`${halves.length} variants have f32 in place of f16: this adapter has no shader-f16`);
  }

  let refused = 0;
  for (const { name, code } of variants) {
    device.pushErrorScope("validation");
    device.createShaderModule({ code });
    const error = await device.popErrorScope();
    if (error) {
      report.check(`compile ${name}`, error.message);
      refused += 1;
    }
  }

  // A lost device reports no errors, so show that this one still does.
  device.pushErrorScope("validation");
  device.createShaderModule({ code: DIVERGENT_BARRIER });
  const error = await device.popErrorScope();
  report.check("refuse a divergent barrier", error ? undefined : "it compiled");
  report.check(`compile ${variants.length} variants`, refused ? `${refused} refused` : undefined);
}

const DIVERGENT_BARRIER = `
  @compute @workgroup_size(2)
  fn main(@builtin(local_invocation_index) i: u32) { if i == 0u { workgroupBarrier(); } }`;
