// Plays the clips of _world_view.py.
function playWorlds(clips, colours) {
  const [canvas, choice, button, slider, label] = ["world", "clip", "play", "frame", "step"].map((id) =>
    document.getElementById(id),
  );
  const context = canvas.getContext("2d");
  let timer = null;

  function show(frame) {
    const clip = clips[choice.selectedIndex];
    canvas.width = canvas.height = clip.size;
    const cells = new Map(clip.frames.slice(0, frame + 1).flat().map((change) => [change >> 3, change & 7]));
    for (const [cell, thing] of cells) {
      context.fillStyle = colours[thing];
      context.fillRect(cell % clip.size, Math.floor(cell / clip.size), 1, 1);
    }
    slider.max = clip.frames.length - 1;
    slider.value = frame;
    label.textContent = `Step ${(clip.first + frame).toLocaleString("en")}`;
  }

  function toggle() {
    const next = () => show((slider.valueAsNumber + 1) % (Number(slider.max) + 1));
    timer = timer === null ? setInterval(next, 125) : (clearInterval(timer), null);
    button.textContent = timer === null ? "Play" : "Pause";
  }

  choice.onchange = () => show(0);
  slider.oninput = () => show(slider.valueAsNumber);
  button.onclick = toggle;
  show(0);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) toggle();
}
