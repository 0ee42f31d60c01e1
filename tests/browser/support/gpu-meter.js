// One ruler for any page that draws with WebGPU or WebGL2 on its main thread.
// Inject it before the page's scripts (Playwright: page.addInitScript({ path })),
// then subtract two gpuMeter.read() results to measure what happened between them.
//
//   draws, triangles  draw calls issued, and vertices * instances / 3 (indirect draws add no triangles)
//   frames            animation frames in which something was drawn
//   frameMs           main-thread time inside requestAnimationFrame callbacks
//   gpuBytes          buffers and textures allocated and not yet destroyed (the canvas is not counted)
//
// await gpuMeter.finish() returns once the GPU has done all the work submitted so far.
(() => {
  const total = { draws: 0, triangles: 0, frames: 0, frameMs: 0, gpuBytes: 0 };
  const allocations = new WeakMap();
  const queues = new Set();
  const contexts = new Set();

  const after = (type, name, record) => {
    const original = type?.prototype[name];
    if (!original) return;
    type.prototype[name] = function (...args) {
      const result = original.apply(this, args);
      record.call(this, args, result);
      return result;
    };
  };
  const count = (into, vertices, instances = 1) => {
    into.draws += 1;
    into.triangles += (vertices * instances) / 3;
  };
  const allocate = (object, bytes, part = 0) => {
    if (!object) return;
    if (!allocations.has(object)) allocations.set(object, new Map());
    const parts = allocations.get(object);
    total.gpuBytes += bytes - (parts.get(part) ?? 0);
    parts.set(part, bytes);
  };
  const release = (object) => {
    for (const bytes of allocations.get(object)?.values() ?? []) total.gpuBytes -= bytes;
    allocations.delete(object);
  };
  const texels = (width, height, layers, levels) => {
    let sum = 0;
    for (let i = 0; i < levels; i++) sum += Math.max(1, width >> i) * Math.max(1, height >> i);
    return sum * layers;
  };

  const schedule = window.requestAnimationFrame.bind(window);
  let lastDrawn;
  window.requestAnimationFrame = (callback) =>
    schedule((time) => {
      const [start, draws] = [performance.now(), total.draws];
      callback(time);
      total.frameMs += performance.now() - start;
      if (total.draws > draws && time !== lastDrawn) [total.frames, lastDrawn] = [total.frames + 1, time];
    });

  // WebGPU
  const webgpuTexelBytes = (format) => {
    if (/^(bc1|bc4|etc2-rgb8|eac-r11)/.test(format)) return 0.5;
    if (/^(bc|etc2|eac|astc)/.test(format)) return 1;
    const plain = /^([rgba]+)(8|16|32)[a-z]/.exec(format);
    return plain ? (plain[1].length * plain[2]) / 8 : 4;
  };
  const bundled = new WeakMap();
  const tally = (encoder) => bundled.get(encoder) ?? total;
  after(window.GPUDevice, 'createRenderBundleEncoder', (_, encoder) =>
    bundled.set(encoder, { draws: 0, triangles: 0 }),
  );
  after(window.GPURenderBundleEncoder, 'finish', function (_, bundle) {
    bundled.set(bundle, tally(this));
  });
  after(window.GPURenderPassEncoder, 'executeBundles', ([bundles]) => {
    for (const bundle of bundles) for (const key of ['draws', 'triangles']) total[key] += tally(bundle)[key];
  });
  for (const type of [window.GPURenderPassEncoder, window.GPURenderBundleEncoder]) {
    for (const name of ['draw', 'drawIndexed'])
      after(type, name, function ([n, k]) {
        count(tally(this), n, k);
      });
    for (const name of ['drawIndirect', 'drawIndexedIndirect'])
      after(type, name, function () {
        count(tally(this), 0);
      });
  }
  after(window.GPUQueue, 'submit', function () {
    queues.add(this);
  });
  after(window.GPUDevice, 'createBuffer', (_, buffer) => allocate(buffer, buffer.size));
  after(window.GPUDevice, 'createTexture', (_, t) =>
    allocate(
      t,
      texels(t.width, t.height, t.depthOrArrayLayers, t.mipLevelCount) * t.sampleCount * webgpuTexelBytes(t.format),
    ),
  );
  for (const type of [window.GPUBuffer, window.GPUTexture])
    after(type, 'destroy', function () {
      release(this);
    });

  // WebGL2
  const GL = window.WebGL2RenderingContext;
  const glTexelBytes = (format) => {
    if ([0x83f0, 0x83f1, 0x8c4c, 0x8c4d, 0x8dbb].includes(format)) return 0.5; // BC1, BC4
    if ([0x83f2, 0x83f3, 0x8c4e, 0x8c4f, 0x8dbd, 0x8e8c].includes(format)) return 1; // BC2, BC3, BC5, BC7
    if ([GL.R8, GL.R8UI, GL.R8I, GL.RED, GL.ALPHA, GL.LUMINANCE].includes(format)) return 1;
    if ([GL.RG8, GL.RG8UI, GL.RG8_SNORM, GL.R16F, GL.R16UI, GL.RGBA4, GL.RGB565].includes(format)) return 2;
    if ([GL.RGBA16F, GL.RGBA16UI, GL.RG32F, GL.RG32UI].includes(format)) return 8;
    return [GL.RGBA32F, GL.RGBA32UI].includes(format) ? 16 : 4;
  };
  const bound = new WeakMap();
  const slots = (gl) => bound.get(gl) ?? bound.set(gl, new Map([['unit', GL.TEXTURE0]])).get(gl);
  const texture = (gl, target) => slots(gl).get(`${slots(gl).get('unit')}/${target}`);
  after(GL, 'activeTexture', function ([unit]) {
    slots(this).set('unit', unit);
  });
  after(GL, 'bindTexture', function ([target, t]) {
    slots(this).set(`${slots(this).get('unit')}/${target}`, t);
  });
  for (const name of ['bindBuffer', 'bindRenderbuffer'])
    after(GL, name, function ([target, b]) {
      slots(this).set(target, b);
    });
  after(GL, 'bufferData', function ([target, data]) {
    allocate(slots(this).get(target), data?.byteLength ?? data ?? 0);
  });
  after(GL, 'texStorage2D', function ([target, levels, format, w, h]) {
    allocate(texture(this, target), texels(w, h, 1, levels) * glTexelBytes(format));
  });
  after(GL, 'texStorage3D', function ([target, levels, format, w, h, layers]) {
    allocate(texture(this, target), texels(w, h, layers, levels) * glTexelBytes(format));
  });
  for (const name of ['texImage2D', 'compressedTexImage2D'])
    after(GL, name, function (args) {
      const [target, level, format] = args;
      const [w, h] = name === 'texImage2D' && args.length === 6 ? [args[5].width, args[5].height] : args.slice(3, 5);
      allocate(texture(this, target), w * h * glTexelBytes(format), level);
    });
  for (const name of ['texImage3D', 'compressedTexImage3D'])
    after(GL, name, function ([target, level, format, w, h, layers]) {
      allocate(texture(this, target), w * h * layers * glTexelBytes(format), level);
    });
  after(GL, 'renderbufferStorage', function ([target, format, w, h]) {
    allocate(slots(this).get(target), w * h * glTexelBytes(format));
  });
  after(GL, 'renderbufferStorageMultisample', function ([target, samples, format, w, h]) {
    allocate(slots(this).get(target), w * h * Math.max(1, samples) * glTexelBytes(format));
  });
  for (const name of ['deleteBuffer', 'deleteTexture', 'deleteRenderbuffer'])
    after(GL, name, ([object]) => object && release(object));
  const glDraws = {
    drawArrays: [2],
    drawElements: [1],
    drawRangeElements: [3],
    drawArraysInstanced: [2, 3],
    drawElementsInstanced: [1, 4],
  };
  for (const [name, [vertices, instances]] of Object.entries(glDraws))
    after(GL, name, function (args) {
      contexts.add(this);
      count(total, args[vertices], args[instances]);
    });

  window.gpuMeter = {
    read: () => ({ ...total }),
    async finish() {
      // Kept any longer, they would keep a disposed viewer's device alive.
      const [usedContexts, usedQueues] = [[...contexts], [...queues]];
      contexts.clear();
      queues.clear();
      for (const gl of usedContexts) {
        const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
        gl.flush();
        while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED)
          await new Promise((r) => setTimeout(r));
        gl.deleteSync(fence);
      }
      await Promise.allSettled(usedQueues.map((queue) => queue.onSubmittedWorkDone()));
    },
  };
})();
