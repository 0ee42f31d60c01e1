// Faults of the graphics device, to be passed as `initScript`. They are switched through `window.gpuFaults`.

/**
 * - `refuses`: the browser gives no new device, and does not restore a context.
 * - `memoryBytes`: a texture that takes the page past this many is answered with the back end's out-of-memory error.
 * - `lacksBc`: new devices take no DXT blocks.
 * - `lose()` ends the device at once, through the back end's own call; `allow()` ends `refuses`.
 */
export function gpuFaults() {
  const faults = { refuses: false, memoryBytes: Infinity, lacksBc: false };
  window.gpuFaults = faults;
  const wrap = (type, name, call) => {
    const plain = type?.prototype[name];
    if (!plain) return;
    type.prototype[name] = function (...values) {
      return call.call(this, () => plain.apply(this, values), ...values);
    };
  };
  const isFull = () => window.gpuMeter.read().gpuBytes > faults.memoryBytes;

  wrap(window.GPU, 'requestAdapter', (plain) => (faults.refuses ? Promise.resolve(null) : plain()));
  const features = window.GPUAdapter && Object.getOwnPropertyDescriptor(GPUAdapter.prototype, 'features').get;
  if (features) {
    Object.defineProperty(GPUAdapter.prototype, 'features', {
      get() {
        return faults.lacksBc ? new Set() : features.call(this);
      },
    });
  }
  wrap(window.GPUDevice, 'createTexture', function (plain) {
    const texture = plain();
    faults.lose = () => this.destroy();
    const event = () => new GPUUncapturedErrorEvent('uncapturederror', { error: new GPUOutOfMemoryError('full') });
    if (isFull()) queueMicrotask(() => this.dispatchEvent(event()));
    return texture;
  });

  let isOutOfMemory = false;
  let restore;
  for (const name of ['texStorage2D', 'texStorage3D']) {
    wrap(WebGL2RenderingContext, name, function (plain) {
      plain();
      isOutOfMemory ||= isFull();
      const control = this.getExtension('WEBGL_lose_context');
      faults.lose = () => {
        restore = () => !faults.refuses && control.restoreContext();
        this.canvas.addEventListener('webglcontextlost', () => setTimeout(restore), { once: true });
        control.loseContext();
      };
    });
  }
  wrap(WebGL2RenderingContext, 'getError', function (plain) {
    const code = isOutOfMemory ? this.OUT_OF_MEMORY : plain();
    isOutOfMemory = false;
    return code;
  });
  wrap(WebGL2RenderingContext, 'getSupportedExtensions', (plain) =>
    plain()?.filter((name) => !(faults.lacksBc && /s3tc/.test(name))),
  );
  faults.allow = () => {
    faults.refuses = false;
    restore?.();
  };
}

/** The device has no more than its back end promises: no DXT, and the smallest limits. */
export function leastDevice() {
  if (window.GPUAdapter) {
    const defaults = { maxTextureDimension2D: 8192, maxTextureArrayLayers: 256 };
    for (const [name, value] of Object.entries(defaults))
      Object.defineProperty(GPUSupportedLimits.prototype, name, { get: () => value });
    Object.defineProperty(GPUAdapter.prototype, 'features', { get: () => new Set() });
  }
  const GL = WebGL2RenderingContext;
  const least = new Map([
    [GL.MAX_TEXTURE_SIZE, 2048],
    [GL.MAX_RENDERBUFFER_SIZE, 2048],
    [GL.MAX_3D_TEXTURE_SIZE, 256],
    [GL.MAX_ARRAY_TEXTURE_LAYERS, 256],
    [GL.MAX_TEXTURE_IMAGE_UNITS, 16],
    [GL.MAX_VERTEX_TEXTURE_IMAGE_UNITS, 16],
    [GL.MAX_VERTEX_ATTRIBS, 16],
    [GL.MAX_UNIFORM_BLOCK_SIZE, 16384],
    [GL.MAX_VERTEX_UNIFORM_BLOCKS, 12],
    [GL.MAX_FRAGMENT_UNIFORM_BLOCKS, 12],
    [GL.MAX_VARYING_COMPONENTS, 60],
    [GL.MAX_DRAW_BUFFERS, 4],
    [GL.MAX_COLOR_ATTACHMENTS, 4],
  ]);
  const { getParameter } = GL.prototype;
  GL.prototype.getParameter = function (name) {
    return least.get(name) ?? getParameter.call(this, name);
  };
  GL.prototype.getSupportedExtensions = () => [];
}
