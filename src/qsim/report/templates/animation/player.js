// The controls: play, speed, the slider, steps, and the choice of a job.

const GLIDE = 0.35; // seconds for which a job is seen to pass along a link
const EVENTS_A_SECOND = 6; // at the speed that the page opens with

class Player {
  constructor(film) {
    this.film = film;
    this.stage = new Stage(film, document.getElementById("stage"));
    this.panels = new Panels(film);
    Object.assign(this, { time: film.data.start, chosen: null, frame: null });
    const ids = ["play", "back", "step", "speed", "time", "job", "slider"];
    this.controls = Object.fromEntries(ids.map((id) => [id, document.getElementById(id)]));
    this.offerSpeeds();
    this.listen();
    this.show();
  }

  offerSpeeds() {
    const { start, end, spoken } = this.film.data;
    const [factor, unit] = spoken;
    const span = (end - start || 1) * factor;
    const easy = Math.min((EVENTS_A_SECOND * span) / this.film.times.length, span / 20);
    for (let power = Math.floor(Math.log10(easy)) - 1; 10 ** power < span / 4; power++) {
      for (const digit of [1, 2, 5]) {
        const speed = Number(`${digit}e${power}`);
        const option = add(this.controls.speed, "option", `${speed} ${unit} a second`);
        option.value = speed / factor;
        option.selected = speed <= easy;
      }
    }
  }

  listen() {
    const { play, back, step, time, job, slider } = this.controls;
    const { start, end } = this.film.data;
    play.onclick = () => this.toggle();
    back.onclick = () => this.step(-1);
    step.onclick = () => this.step(1);
    slider.oninput = () => this.goTo(start + ((end - start) * slider.value) / slider.max);
    time.onfocus = () => this.pause();
    time.oninput = () => time.value && this.goTo(time.valueAsNumber);
    job.oninput = () => this.choose(job.value ? job.valueAsNumber : null);
    document.getElementById("stage").onpointerdown = ({ target }) => {
      job.value = target.dataset.job ?? "";
      job.oninput();
    };
    const keys = { " ": play, ArrowLeft: back, ArrowRight: step };
    document.onkeydown = (event) => {
      const isTaken = event.target.matches(event.key === " " ? "button, select" : "input, select");
      if (event.key in keys && !isTaken && !event.altKey && !event.metaKey) {
        event.preventDefault();
        keys[event.key].click();
      }
    };
  }

  toggle() {
    if (this.frame !== null) return this.pause();
    const { start, end } = this.film.data;
    let last = null;
    const advance = (now) => {
      const seconds = Math.min((now - (last ?? now)) / 1000, 0.25);
      last = now;
      this.frame = requestAnimationFrame(advance);
      this.goTo(this.time + seconds * this.controls.speed.value);
      if (this.time >= end) this.pause();
    };
    if (this.time >= end) this.time = start;
    this.controls.play.textContent = "Pause";
    this.frame = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.controls.play.textContent = "Play";
    this.show();
  }

  step(way) {
    const { film } = this;
    const moment = film.moment(this.time);
    const next = way < 0 && film.times[moment] < this.time ? moment : moment + way;
    this.pause();
    this.goTo(film.times[next] ?? this.time);
  }

  goTo(time) {
    this.time = Math.min(Math.max(time, this.film.data.start), this.film.data.end);
    this.show();
  }

  choose(job) {
    this.chosen = job;
    this.show();
  }

  show() {
    const { time, slider, speed } = this.controls;
    const { start, end } = this.film.data;
    this.stage.show(this.time, this.frame === null ? 0 : GLIDE * speed.value, this.chosen);
    this.panels.show(this.time, this.chosen);
    slider.value = (slider.max * (this.time - start)) / (end - start || 1);
    slider.ariaValueText = this.panels.face(this.time);
    if (document.activeElement !== time) time.value = Number(this.time.toPrecision(10));
  }
}

Film.of(JSON.parse(document.getElementById("data").textContent)).then((film) => {
  window.player = new Player(film);
  document.body.dataset.ready = "true";
});
