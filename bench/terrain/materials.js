// realmview's shading at noon, as three.js materials. Water and sky are a little plainer than realmview's.

import * as THREE from 'three';

const COMMON = `precision highp float;
  uniform vec3 cameraPosition;
  uniform float viewDistance;
  const vec3 TO_SUN = normalize(vec3(-0.55, 0.33, 0.77));
  const vec3 SUN = vec3(0.70, 0.66, 0.56), AMBIENT = vec3(0.50, 0.53, 0.58), FOG = vec3(0.60, 0.72, 0.85);
  vec3 lightOn(vec3 normal) { return AMBIENT + SUN * max(dot(normal, TO_SUN), 0.0); }
  vec3 glint(vec3 normal, vec3 fromEye, float sharpness) {
    return SUN * pow(max(dot(normal, normalize(TO_SUN - normalize(fromEye))), 1e-4), sharpness);
  }
  float fogAt(vec3 fromEye) {
    float reach = min(length(fromEye.xy) / viewDistance, 1.0);
    return 0.25 * reach * reach + 0.75 * smoothstep(0.75, 1.0, reach);
  }`;

const PLACE = `uniform mat4 projectionMatrix, viewMatrix;
  in vec3 position;
  out vec3 fromEye;
  void place() {
    fromEye = position - cameraPosition;
    gl_Position = projectionMatrix * viewMatrix * vec4(position, 1.0);
  }`;

const GROUND = {
  vertexShader: `${COMMON}${PLACE}
    in vec3 normal, tint;
    in vec2 uv;
    out vec3 surfaceNormal, surfaceTint;
    out vec2 cell;
    void main() { place(); surfaceNormal = normal; surfaceTint = tint.bgr * (255.0 / 127.0); cell = uv; }`,
  fragmentShader: `${COMMON}
    uniform sampler2D blend, layers[LAYERS];
    uniform vec4 unmasked;
    in vec3 fromEye, surfaceNormal, surfaceTint;
    in vec2 cell;
    out vec4 colour;
    void main() {
      vec4 map = texture(blend, (cell * (63.0 / 8.0) + 0.5) / 64.0);
      vec4 texel = texture(layers[0], cell) * max(1.0 - map.r - map.g - map.b, 0.0);
      #if LAYERS > 1
        texel += texture(layers[1], cell) * map.r;
      #endif
      #if LAYERS > 2
        texel += texture(layers[2], cell) * map.g;
      #endif
      #if LAYERS > 3
        texel += texture(layers[3], cell) * map.b;
      #endif
      vec3 normal = normalize(surfaceNormal);
      vec3 lit = texel.rgb * surfaceTint * lightOn(normal) * (1.0 - 0.3 * map.a);
      #if SPECULAR
        // A texture with no mask reads as opaque.
        lit += glint(normal, fromEye, 20.0) * max(texel.a - dot(unmasked, vec4(1.0 - map.r - map.g - map.b, map.rgb)), 0.0)
          * (1.0 - map.a);
      #endif
      colour = vec4(mix(lit, FOG, fogAt(fromEye)), 1.0);
    }`,
};

const WATER = {
  vertexShader: `${COMMON}${PLACE}
    in float depth;
    out vec3 chunkAndDepth;
    void main() { place(); chunkAndDepth = vec3(position.yx * -0.03, depth); }`,
  fragmentShader: `${COMMON}
    uniform sampler2D noise;
    in vec3 fromEye, chunkAndDepth;
    out vec4 colour;
    void main() {
      vec2 at = chunkAndDepth.xy;
      float depth = chunkAndDepth.z;
      float ripple = 1.3 * (texture(noise, at * 0.625).r + texture(noise, at.yx * 1.75).r - 1.0);
      float crests = smoothstep(0.05, 0.75, ripple);
      vec3 body = mix(vec3(0.13, 0.55, 0.58), vec3(0.04, 0.22, 0.40), 1.0 - exp(-3.5 * depth));
      colour = vec4((body + 0.035 * ripple + 0.07 * crests) * lightOn(vec3(0, 0, 1)), 1.0);
      colour *= mix(0.35, 1.0, 1.0 - exp(-5.5 * depth));
      colour = mix(colour, vec4(FOG, 1.0), 0.55 * pow(1.0 - abs(normalize(fromEye).z), 6.0));
      colour.rgb += glint(vec3(0, 0, 1), fromEye, 40.0) * crests * 0.8;
      colour = mix(colour, vec4(FOG, 1.0), fogAt(fromEye));
    }`,
};

const SKY = {
  vertexShader: `uniform mat4 projectionMatrix, viewMatrix;
    in vec3 position;
    out vec3 ray;
    void main() {
      ray = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0) * mat3(viewMatrix);
      gl_Position = vec4(position.xy, 1.0, 1.0);
    }`,
  fragmentShader: `${COMMON}
    uniform sampler2D noise;
    in vec3 ray;
    out vec4 colour;
    void main() {
      vec3 direction = normalize(ray);
      float height = max(direction.z, 0.0);
      vec2 overhead = direction.xy / (height + 0.18) * 0.085;
      float cloud = texture(noise, overhead + 0.3).g * 0.72 + texture(noise, overhead * 3.7).g * 0.28;
      vec3 sky = mix(vec3(0.24, 0.49, 0.86), vec3(0.80, 0.89, 0.97), exp(-4.0 * height));
      sky = mix(FOG, sky + SUN * pow(max(dot(direction, TO_SUN), 1e-4), 12.0) * 0.3, smoothstep(0.0, 0.035, height));
      colour = vec4(mix(sky, vec3(0.92, 0.96, 0.98), smoothstep(0.52, 0.82, cloud) * smoothstep(0.02, 0.22, height) * 0.8), 1.0);
    }`,
};

export const viewDistance = { value: 533 };

/** Tiling waves: fine in red, broad in green. */
function noiseTexture() {
  const side = 64;
  const bytes = new Uint8Array(side * side * 2);
  const waves = Array.from({ length: 12 }, (_, wave) =>
    [Math.cos, Math.sin].map((part) => Math.round(part(wave * 2.4) * 1.5 * 1.22 ** wave)),
  );
  for (let texel = 0; texel < side * side; texel++) {
    let [fine, broad] = [0, 0];
    for (const [wave, [across, down]] of waves.entries()) {
      const height = Math.sin(
        ((across * (texel % side) + down * Math.floor(texel / side)) / side) * 2 * Math.PI + wave ** 2,
      );
      fine += height * 0.15;
      broad += (height * 0.5) / Math.hypot(across, down);
    }
    bytes.set(
      [fine, broad].map((value) => 128 + 127 * Math.tanh(value)),
      texel * 2,
    );
  }
  return Object.assign(new THREE.DataTexture(bytes, side, side, THREE.RGFormat), {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

const noise = { value: noiseTexture() };

/** @param {THREE.ShaderMaterialParameters} parameters */
const material = ({ uniforms, ...parameters }) =>
  new THREE.RawShaderMaterial({ glslVersion: THREE.GLSL3, uniforms: { viewDistance, ...uniforms }, ...parameters });

export const skyMaterial = material({ ...SKY, uniforms: { noise }, depthWrite: false });

export const waterMaterial = material({
  ...WATER,
  uniforms: { noise },
  transparent: true,
  premultipliedAlpha: true,
  depthWrite: false,
});

/**
 * @param {THREE.Texture} blend
 * @param {THREE.Texture[]} layers
 */
export function groundMaterial(blend, layers) {
  const unmasked = [0, 1, 2, 3].map((layer) => Number(layers[layer]?.userData.hasMask === false));
  return material({
    ...GROUND,
    defines: { LAYERS: layers.length, SPECULAR: Number(layers.some(({ userData }) => userData.hasMask)) },
    uniforms: {
      blend: { value: blend },
      layers: { value: layers },
      unmasked: { value: new THREE.Vector4(...unmasked) },
    },
  });
}
