// The canvas and its camera.
//
// A frame never paints the whole graph. It shows the last finished picture, moved and stretched
// to the camera, while the next one is painted out of sight, a slice in each frame. So panning
// and zooming cost the same at any size.

const PADDING = 34;
const ROOMY = 72; // pixels to a unit, beyond which an axis stops zooming
const SLICE_MS = 8;

class Stage {
  constructor(canvas, layout) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d", { alpha: false });
    this.scene = { layout, shown: stateCount, allEdges: false };
    this.selected = 0;
    this.picture = this.overview = this.draft = this.spare = null;
    this.isScheduled = false;
    this.resize();
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [density, old] = [window.devicePixelRatio, this.scene];
    if (!width || !height) return;
    if (width === old.width && height === old.height && density === old.density) return;
    this.canvas.width = Math.round(width * density);
    this.canvas.height = Math.round(height * density);
    this.scene = { ...old, width, height, density };
    if (!old.width || this.zoom === 1) return this.fit();
    this.pan((width - old.width) / 2, (height - old.height) / 2);
  }

  update(changes) {
    this.scene = { ...this.scene, ...changes };
    this.schedule();
  }

  /** The scales at a zoom, where 1 shows everything. */
  scalesAt(zoom) {
    const { layout, width, height } = this.scene;
    let x = Math.max(width - 2 * PADDING, 1) / (layout.right - layout.left);
    let y = Math.max(height - 2 * PADDING, 1) / (layout.bottom - layout.top);
    if (layout.round) x = y = Math.min(x, y);
    return { scaleX: Math.min(x * zoom, ROOMY), scaleY: Math.min(y * zoom, ROOMY) };
  }

  get closestZoom() {
    const { scaleX, scaleY } = this.scalesAt(1);
    return ROOMY / Math.min(scaleX, scaleY);
  }

  /** Zoom, and put the layout's point (x, y) at this place on the screen. */
  aim(zoom, x, y, atX = this.scene.width / 2, atY = this.scene.height / 2) {
    this.zoom = Math.max(0.5, Math.min(zoom, this.closestZoom));
    const { scaleX, scaleY } = this.scalesAt(this.zoom);
    this.update({ scaleX, scaleY, shiftX: atX - x * scaleX, shiftY: atY - y * scaleY });
  }

  fit() {
    const { left, right, top, bottom } = this.scene.layout;
    this.aim(1, (left + right) / 2, (top + bottom) / 2);
    this.fitted = this.scene;
  }

  zoomBy(factor, atX = this.scene.width / 2, atY = this.scene.height / 2) {
    const { scaleX, scaleY, shiftX, shiftY } = this.scene;
    this.aim(this.zoom * factor, (atX - shiftX) / scaleX, (atY - shiftY) / scaleY, atX, atY);
  }

  /** Zoom in on the selected state, or else on the one nearest to the middle, so one stays in view. */
  approach(factor) {
    const { scene } = this;
    const offCentre = (state) =>
      Math.max(
        Math.abs(screenX(scene, state) / scene.width - 0.5),
        Math.abs(screenY(scene, state) / scene.height - 0.5),
      );
    let aim = this.selected;
    if (offCentre(aim) >= 0.5) {
      for (let state = 0; state < scene.shown; state++) {
        if (offCentre(state) < offCentre(aim)) aim = state;
      }
    }
    if (offCentre(aim) >= 0.5) return this.centre(aim, this.zoom * factor);
    this.zoomBy(factor, screenX(scene, aim), screenY(scene, aim));
  }

  pan(right, down) {
    this.update({ shiftX: this.scene.shiftX + right, shiftY: this.scene.shiftY + down });
  }

  centre(state, zoom = this.zoom) {
    this.aim(zoom, this.scene.layout.x[state], this.scene.layout.y[state]);
  }

  select(state) {
    const { scene } = this;
    const [x, y] = [screenX(scene, state), screenY(scene, state)];
    this.selected = state;
    if (Math.min(x, y, scene.width - x, scene.height - y) < 8) this.centre(state);
    this.schedule();
  }

  /** The state nearest to a point on the screen, or -1. Goals and the solution lie on top. */
  stateAt(x, y) {
    const { scene } = this;
    let [nearest, least] = [-1, radiusIn(scene) + 10];
    for (let state = 0; state < scene.shown; state++) {
      const across = Math.abs(screenX(scene, state) - x);
      if (across > least + 6) continue;
      const lift = goals.has(state) ? 6 : solutionStep.has(state) ? 2 : 0;
      const distance = Math.hypot(across, screenY(scene, state) - y) - lift;
      if (distance < least) [nearest, least] = [state, distance];
    }
    return nearest;
  }

  schedule() {
    this.canvas.ariaBusy = "true";
    if (!this.isScheduled) requestAnimationFrame(() => this.frame());
    this.isScheduled = true;
  }

  frame() {
    this.isScheduled = false;
    if (!this.scene.width) return;
    if (this.picture?.scene !== this.scene) this.paintSlice();
    const { pen, scene } = this;
    pen.setTransform(scene.density, 0, 0, scene.density, 0, 0);
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, scene.width, scene.height);
    const isSharp = this.picture?.scene === scene;
    if (!isSharp && this.overview !== this.picture) this.show(this.overview);
    this.show(this.picture);
    paintSelection(pen, scene, this.selected);
    if (isSharp) this.canvas.ariaBusy = "false";
    else this.schedule();
  }

  /** Go on with the draft. It is finished even if the camera has moved, so sharpness keeps up. */
  paintSlice() {
    if (this.draft?.scene.layout !== this.scene.layout) this.draft = this.newDraft();
    const { draft } = this;
    const deadline = performance.now() + SLICE_MS;
    for (let pieces = 1; !draft.work.next().done; pieces++) {
      if (pieces % 256) continue;
      draft.pen.getImageData(0, 0, 1, 1); // browsers put drawing off; this makes it count now
      if (performance.now() > deadline) return;
    }
    const old = this.picture;
    [this.picture, this.draft] = [draft, null];
    if (draft.scene === this.fitted) this.overview = draft;
    if (old && old !== this.overview) this.spare = old.canvas;
  }

  newDraft() {
    const { scene } = this;
    const canvas = this.spare ?? document.createElement("canvas");
    this.spare = null;
    Object.assign(canvas, { width: this.canvas.width, height: this.canvas.height });
    const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    pen.scale(scene.density, scene.density);
    return { scene, canvas, pen, work: paintGraph(pen, scene) };
  }

  show(picture) {
    const [now, then] = [this.scene, picture?.scene];
    if (then?.layout !== now.layout) return;
    if (picture !== this.picture && then.shown !== now.shown) return;
    const [wider, taller] = [now.scaleX / then.scaleX, now.scaleY / then.scaleY];
    const [left, top] = [now.shiftX - then.shiftX * wider, now.shiftY - then.shiftY * taller];
    this.pen.imageSmoothingEnabled = false;
    this.pen.drawImage(picture.canvas, left, top, then.width * wider, then.height * taller);
  }
}

