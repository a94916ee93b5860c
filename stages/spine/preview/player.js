// Plays meshes that are already posed: it knows no bones. Space is y up, with the ground at 0.

/**
 * @typedef {{image: number, uvs: number[], triangles: number[]}} Mesh
 * @typedef {{stamp: string, meshes: Mesh[], images: string[], premultiplied: boolean}} Kit
 * @typedef {{mesh: number, xy: number[], colour: number[]}} Draw
 * @typedef {{time: number, floor: boolean, draws: Draw[], tips?: Record<string, number[]>}} Frame
 * @typedef {{duration: number, speed: number, frames: Frame[]}} Reel speed is along x
 */

const VERTEX = `attribute vec2 xy, uv; uniform vec4 camera; varying vec2 at;
void main() { at = uv; gl_Position = vec4(xy * camera.xy + camera.zw, 0, 1); }`;
const FRAGMENT = `precision mediump float; uniform sampler2D image; uniform vec4 tint; varying vec2 at;
void main() { gl_FragColor = texture2D(image, at) * vec4(tint.rgb * tint.a, tint.a); }`;
const MARGIN = 0.88;

export class Player {
  time = 0;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** Where each limb's tip was last drawn, in CSS pixels. @type {Record<string, number[]>} */
  tips = {};
  /** @type {Kit | null} */ kit = null;
  /** @type {Reel | null} */ reel = null;
  /** @type {WebGLTexture[]} */ #textures = [];
  /** @type {Frame | null} */ #held = null;
  #box = [0, 0, 1, 1];
  #camera = { x: 0, y: 0, scale: 1 };
  #travelled = 0;
  #stale = true;
  #layer = document.createElement("canvas");
  #gl = this.#layer.getContext("webgl", { antialias: false, depth: false });
  #program = this.#gl && link(this.#gl);

  /** @param {HTMLCanvasElement} canvas @param {() => void} drawn */
  constructor(canvas, drawn) {
    this.canvas = canvas;
    new ResizeObserver(() => this.seek(this.time, this.playing)).observe(canvas);
    let last = performance.now();
    const tick = (/** @type {number} */ now) => {
      if (this.playing && this.duration) {
        const step = Math.min(Math.max(now - last, 0) / 1000, 0.25);
        this.#travelled += step * (this.reel?.speed ?? 0);
        this.seek((this.time + step) % this.duration, true);
      }
      if (this.#stale) {
        this.#draw();
        drawn();
      }
      [last, this.#stale] = [now, false];
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  get duration() {
    return this.reel?.duration ?? 0;
  }

  /** With no kit, the last one is used. Unless it is to `reframe`, the view only widens.
   * @param {Kit | null} kit @param {Reel | null} reel */
  async show(kit, reel, reframe = true) {
    const gl = this.#gl;
    if (gl && kit && kit !== this.kit) {
      const images = await Promise.all(kit.images.map(load));
      for (const texture of this.#textures) gl.deleteTexture(texture);
      this.#textures = images.map((image) => upload(gl, image, kit.premultiplied));
      this.kit = kit;
    }
    this.reel = reel;
    if (reel) this.#box = bounds(reel, reframe ? undefined : this.#box);
    this.hold(null);
  }

  /** Shows a pose in the clip's place, or with none, the clip again. @param {Frame | null} frame */
  hold(frame) {
    [this.#held, this.#stale] = [frame, true];
  }

  /** @param {number} time @param {boolean} playing */
  seek(time, playing) {
    [this.time, this.playing, this.#stale] = [time, playing, true];
  }

  /** Returns the point under a CSS pixel of the canvas. @param {number[]} pixel */
  toWorld([x, y]) {
    const camera = this.#camera;
    return [(x - camera.x) / camera.scale, (camera.y - y) / camera.scale];
  }

  #draw() {
    const { canvas, reel } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const pen = canvas.getContext("2d");
    for (const each of [canvas, this.#layer]) {
      const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
      if (each.width !== size[0] || each.height !== size[1]) [each.width, each.height] = size;
    }
    if (!pen || !width || !height) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    this.tips = {};
    pen.fillStyle = "#e6e8ee";
    if (!this.#gl) pen.fillText("Turn on WebGL in this browser to see the clip.", 12, 24);
    if (!reel || !this.#gl) return;
    const [left, bottom, right, top] = this.#box;
    const scale = MARGIN * Math.min(width / (right - left), height / (top - bottom));
    const x = width / 2 - (scale * (left + right)) / 2;
    const y = height / 2 + (scale * (top + bottom)) / 2;
    this.#camera = { x, y, scale };
    const frame = this.#held ?? frameAt(reel, this.time);
    this.#drawGround(pen, width, height);
    this.#drawMeshes(frame, width, height);
    const shown = frame.floor ? Math.min(Math.max(y / height, 0.01), 1) : 1;
    const layer = this.#layer;
    pen.drawImage(layer, 0, 0, layer.width, layer.height * shown, 0, 0, width, height * shown);
    for (const [name, tip] of Object.entries(frame.tips ?? {})) {
      this.tips[name] = [x + tip[0] * scale, y - tip[1] * scale];
    }
  }

  /** Its marks pass at the clip's speed, so a sliding foot shows.
   * @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
  #drawGround(pen, width, height) {
    const { y, scale } = this.#camera;
    pen.fillStyle = "#0003";
    pen.fillRect(0, y, width, height);
    pen.fillStyle = "#fff6";
    pen.fillRect(0, y, width, 1);
    const shift = (-this.#travelled * scale) % 48;
    for (let at = shift - 48; at < width + 48; at += 48) pen.fillRect(at, y, 1, 6);
  }

  /** @param {Frame} frame @param {number} width @param {number} height */
  #drawMeshes(frame, width, height) {
    const [gl, program, { x, y, scale }] = [this.#gl, this.#program, this.#camera];
    if (!gl || !program || !this.kit) return;
    gl.viewport(0, 0, this.#layer.width, this.#layer.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    const camera = [
      (2 * scale) / width,
      (2 * scale) / height,
      (2 * x) / width - 1,
      1 - (2 * y) / height,
    ];
    gl.uniform4fv(gl.getUniformLocation(program, "camera"), camera);
    for (const { mesh, xy, colour } of frame.draws) {
      const { image, uvs, triangles } = this.kit.meshes[mesh];
      const corners = triangles.flatMap((i) => [
        xy[2 * i],
        xy[2 * i + 1],
        uvs[2 * i],
        uvs[2 * i + 1],
      ]);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(corners), gl.STREAM_DRAW);
      gl.bindTexture(gl.TEXTURE_2D, this.#textures[image]);
      gl.uniform4fv(gl.getUniformLocation(program, "tint"), colour);
      gl.drawArrays(gl.TRIANGLES, 0, triangles.length);
    }
  }
}

/** Blends the two nearest frames, where they show the same meshes.
 * @param {Reel} reel @param {number} time @returns {Frame} */
function frameAt({ frames }, time) {
  const next = frames.findIndex((frame) => frame.time > time);
  if (next < 1) return frames.at(next) ?? frames[0];
  const [a, b] = [frames[next - 1], frames[next]];
  const share = (time - a.time) / (b.time - a.time);
  const mixed = (/** @type {number[]} */ from, /** @type {number[]} */ to) =>
    from.map((value, index) => value + share * (to[index] - value));
  const tips = Object.entries(a.tips ?? {}).map(([name, at]) => [
    name,
    mixed(at, b.tips?.[name] ?? at),
  ]);
  const draws = a.draws.map((draw, index) => {
    const other = b.draws[index];
    if (other?.mesh !== draw.mesh) return draw;
    return { ...draw, xy: mixed(draw.xy, other.xy) };
  });
  return { ...a, draws, tips: Object.fromEntries(tips) };
}

/** @param {Reel} reel */
function bounds(reel, least = [Infinity, 0, -Infinity, 1]) {
  const box = [...least];
  for (const { xy } of reel.frames.flatMap((frame) => frame.draws)) {
    xy.forEach((value, index) => {
      const axis = index % 2;
      box[axis] = Math.min(box[axis], value);
      box[axis + 2] = Math.max(box[axis + 2], value);
    });
  }
  return box;
}

/** @param {string} address */
async function load(address) {
  const image = new Image();
  image.src = address;
  await image.decode();
  return image;
}

/** @param {WebGLRenderingContext} gl @param {HTMLImageElement} image @param {boolean} premultiplied */
function upload(gl, image, premultiplied) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, !premultiplied);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

/** @param {WebGLRenderingContext} gl */
function link(gl) {
  const program = gl.createProgram();
  for (const source of [VERTEX, FRAGMENT]) {
    const shader = gl.createShader(source === VERTEX ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) return null;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  ["xy", "uv"].forEach((name, index) => {
    const attribute = gl.getAttribLocation(program, name);
    gl.enableVertexAttribArray(attribute);
    gl.vertexAttribPointer(attribute, 2, gl.FLOAT, false, 16, 8 * index);
  });
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  return program;
}
