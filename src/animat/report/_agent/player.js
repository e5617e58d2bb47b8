const [cases, stage, play, slider, clock, about] =
  ["cases", "stage", "play", "step", "clock", "about"].map(id => document.getElementById(id));
const pen = stage.getContext("2d");
const WIDTH = 960, SHARPNESS = 2, SCENE = 300, HEADING = 22, BAR = 44, FONT = "12px system-ui, sans-serif";
const EPISODE_MS = 8000, SLOWEST_STEP_MS = 600;
let episode, timer;

const colourOf = (level, strength) =>
  level < 0 ? `rgba(213, 94, 0, ${strength})` : `rgba(0, 114, 178, ${strength})`;

function box(colour, ...place) {
  pen.fillStyle = colour;
  pen.fillRect(...place);
}

function write(text, x, y, align, weight = "") {
  Object.assign(pen, {fillStyle: "#1c1c1c", font: `${weight} ${FONT}`, textAlign: align, textBaseline: "middle"});
  pen.fillText(text, x, y);
}

function drawScene({width, height, frames}, step) {
  const scale = SCENE / Math.max(width, height);
  const stretch = (value, axis) => Math.round(value * scale * SHARPNESS) / SHARPNESS + (axis ? HEADING : 1);
  const border = new Path2D();
  border.rect(1, HEADING, width * scale, height * scale);
  pen.save();
  pen.clip(border);
  for (const [colour, corners, thickness] of frames[step]) {
    const points = corners.flatMap((x, at) => at % 2 ? [] : [[stretch(x, 0), stretch(corners[at + 1], 1)]]);
    Object.assign(pen, {fillStyle: colour, strokeStyle: colour, lineWidth: thickness * scale, lineCap: "round"});
    pen.beginPath();
    if (points.length === 1) pen.arc(...points[0], thickness * scale / 2, 0, 2 * Math.PI);
    else points.forEach(point => pen.lineTo(...point));
    if (thickness && points.length > 1) pen.stroke();
    else pen.fill();
  }
  pen.restore();
  pen.strokeStyle = "#bbb";
  pen.stroke(border);
  write("World", 0, HEADING / 2, "left", "bold");
}

const rowHeight = group => Math.max(4, Math.min(16, Math.floor(256 / group.rows.length)));
const groupHeight = group => HEADING + group.rows.length * rowHeight(group);

function drawGroup(group, left, top, step) {
  const height = rowHeight(group), first = left + BAR + 24, cell = (WIDTH - 1 - first) / episode.steps;
  const signed = group.rows.some(row => row.some(level => level < 0)), reach = signed ? BAR / 2 : BAR;
  write(group.title, left, top - HEADING / 2 + 1, "left", "bold");
  group.rows.forEach((row, number) => {
    const y = top + number * height, now = row[Math.min(step, row.length - 1)] / episode.levels;
    if (number % Math.ceil(13 / height) === 0) write(group.names[number], left - 6, y + height / 2, "right");
    box("#f3f3f3", left, y, BAR, height - 1);
    box(colourOf(now, 1), left + BAR - reach, y, now * reach, height - 1);
    box("#f3f3f3", first, y, WIDTH - 1 - first, height - 1);
    row.forEach((level, at) => {
      const from = Math.round(first + at * cell), to = Math.round(first + (at + 1) * cell);
      const strength = Math.abs(level) / episode.levels * (at > step ? 0.3 : 1);
      if (level) box(colourOf(level, strength), from, y, to - from, height - 1);
    });
  });
  pen.strokeStyle = "#1c1c1c";
  if (step < episode.steps) pen.strokeRect(first + step * cell, top - 1, cell, group.rows.length * height + 1);
}

function draw() {
  const step = Number(slider.value);
  pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
  pen.clearRect(0, 0, WIDTH, stage.height);
  pen.font = FONT;
  const names = episode.groups.flatMap(group => group.names);
  const left = (episode.scene ? SCENE + 24 : 8) + Math.max(...names.map(name => pen.measureText(name).width));
  if (episode.scene) drawScene(episode.scene, step);
  let top = HEADING;
  for (const group of episode.groups) {
    drawGroup(group, Math.round(left), top, step);
    top += groupHeight(group);
  }
  const done = episode.shown[step];
  clock.value = step < episode.steps ? `Step ${done + 1} of ${episode.length}` : `After step ${done}`;
}

function setPlaying(playing) {
  clearInterval(timer);
  play.textContent = playing ? "Pause" : "Play";
  timer = playing && setInterval(() => {
    slider.value = (Number(slider.value) + 1) % (episode.steps + 1);
    draw();
  }, Math.min(SLOWEST_STEP_MS, EPISODE_MS / episode.steps));
}

function choose(number, playing) {
  episode = {...episodes[number], steps: episodes[number].shown.length - 1};
  [...cases.children].forEach((button, own) => button.setAttribute("aria-pressed", own === number));
  const rows = episode.groups.reduce((sum, group) => sum + groupHeight(group), 0);
  stage.width = SHARPNESS * WIDTH;
  stage.height = SHARPNESS * (2 + Math.max(rows, episode.scene ? HEADING + SCENE : 0));
  Object.assign(slider, {max: episode.steps, value: 0});
  about.textContent = episode.note;
  setPlaying(playing);
  draw();
}

episodes.forEach(({title}, number) => {
  const onclick = () => choose(number, Boolean(timer));
  cases.append(Object.assign(document.createElement("button"), {textContent: title, onclick}));
});
play.onclick = () => setPlaying(!timer);
slider.oninput = () => {
  setPlaying(false);
  draw();
};
choose(0, !matchMedia("(prefers-reduced-motion: reduce)").matches);
