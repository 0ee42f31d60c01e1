// A frame that only clears the canvas: what the browser charges each side's API before anything is drawn.

import { alternatePages, newPage } from '../sides.js';
import { CPU, timePass, WHOLE } from './frame.js';

/** Runs in the page. Gives the meter one draw of nothing, so that it sees a frame. */
async function startClearing(api) {
  const canvas = Object.assign(document.createElement('canvas'), { width: innerWidth, height: innerHeight });
  canvas.style.cssText = 'position:fixed;inset:0';
  document.body.append(canvas);
  const context = canvas.getContext(api, { alpha: false, antialias: false, depth: false });
  let draw;
  if (api === 'webgl2') {
    const program = context.createProgram();
    for (const kind of [context.VERTEX_SHADER, context.FRAGMENT_SHADER]) {
      const shader = context.createShader(kind);
      const output = kind === context.VERTEX_SHADER ? 'gl_Position' : 'gl_FragColor';
      context.shaderSource(shader, `void main() { ${output} = vec4(0); }`);
      context.compileShader(shader);
      context.attachShader(program, shader);
    }
    context.linkProgram(program);
    context.useProgram(program);
    draw = () => {
      context.clear(context.COLOR_BUFFER_BIT);
      context.drawArrays(context.TRIANGLES, 0, 0);
    };
  } else {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device, format });
    const module = device.createShaderModule({
      code: `@vertex fn vertex() -> @builtin(position) vec4f { return vec4f(); }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(); }`,
    });
    const pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
    draw = () => {
      const encoder = device.createCommandEncoder();
      const view = context.getCurrentTexture().createView();
      const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
      pass.setPipeline(pipeline);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
    };
  }
  window.viewer = { look: () => requestAnimationFrame(draw) };
}

/** @param {import('../run.js').Bench} bench */
export function empty(bench) {
  async function prepare(side) {
    const page = await newPage(bench, side);
    await page.goto(`${bench.host.url}/blank.html`);
    await page.evaluate(startClearing, side === 'ours' ? bench.backend : 'webgl2');
    await timePass(bench, page, [null]);
    return page;
  }
  return alternatePages(bench, bench.rounds ?? 3, prepare, async (page) => {
    const figures = await timePass(bench, page, Array(30).fill(null));
    return { 'Empty frame, ms': figures[WHOLE], 'CPU of the whole browser an empty frame, ms': figures[CPU] };
  });
}
